#include "hw/model/circuit.hpp"

#include <bit>
#include <cstring>

namespace tutti::hw {
namespace {

static_assert(std::endian::native == std::endian::little,
              "Verilator's signals of every width are then the same string of bytes");

bool same_layout(const PinField& field) {
  return field.count == 1 || field.element_bits == 8 * field.element_bytes;
}

void copy_bit(unsigned char* to, uint32_t to_index, const unsigned char* from,
              uint32_t from_index) {
  to[to_index / 8] |= (from[from_index / 8] >> from_index % 8 & 1U) << to_index % 8;
}

}  // namespace

void PinField::drive(const unsigned char* item) const {
  auto* wires = static_cast<unsigned char*>(signal);
  const uint32_t bits = count * element_bits;
  if (same_layout(*this)) {
    std::memcpy(wires, item + offset, (bits + 7) / 8);
    // Verilator needs the spare bits clear, and an enum can hold more than its enumerators.
    if (bits % 8 != 0) wires[bits / 8] &= (1U << bits % 8) - 1;
    return;
  }
  std::memset(wires, 0, (bits + 7) / 8);
  for (uint32_t bit = 0; bit < bits; ++bit) {
    copy_bit(wires, bit, item + offset,
             bit / element_bits * element_bytes * 8 + bit % element_bits);
  }
}

void PinField::sample(unsigned char* item) const {
  const auto* wires = static_cast<const unsigned char*>(signal);
  const uint32_t bits = count * element_bits;
  if (bits != 8 * count * element_bytes)
    std::memset(item + offset, 0, size_t{count} * element_bytes);
  if (same_layout(*this)) {
    std::memcpy(item + offset, wires, (bits + 7) / 8);
    return;
  }
  for (uint32_t bit = 0; bit < bits; ++bit) {
    copy_bit(item + offset, bit / element_bits * element_bytes * 8 + bit % element_bits, wires,
             bit);
  }
}

uint64_t PinField::element_of(const unsigned char* item, uint32_t index) const {
  uint64_t value = 0;
  std::memcpy(&value, item + offset + size_t{index} * element_bytes, element_bytes);
  return value;
}

}  // namespace tutti::hw
