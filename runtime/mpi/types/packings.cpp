#include "runtime/mpi/types/packings.hpp"

#include <algorithm>
#include <stdexcept>

namespace tutti::mpi {

void TypedBlocks::pack(uint32_t block, size_t offset, std::span<std::byte> to) const {
  mpi::pack(layout(block), origins_.data(block), offset, to, copy_);
}

void TypedBlocks::unpack(uint32_t block, size_t offset, std::span<const std::byte> from) const {
  mpi::unpack(layout(block), origins_.data(block), offset, from, copy_);
}

PaddedPairs::PaddedPairs(const host::Operand& origins, const Datatype& pair, StridedCopy copy)
    : origins_(origins),
      extent_(pair.bounds.extent),
      value_bytes_(pair.bytes - sizeof(int)),
      index_offset_(static_cast<size_t>(pair.true_bounds.extent) - sizeof(int)),
      copy_(copy) {}

void PaddedPairs::pack(uint32_t block, size_t offset, std::span<std::byte> to) const {
  std::ranges::fill(to, std::byte{0});
  copy_fields(to.data(), origins_.data(block) + offset, to.size());
}

void PaddedPairs::unpack(uint32_t block, size_t offset, std::span<const std::byte> from) const {
  copy_fields(origins_.data(block) + offset, from.data(), from.size());
}

void PaddedPairs::copy_fields(std::byte* to, const std::byte* from, size_t bytes) const {
  const size_t pairs = bytes / static_cast<size_t>(extent_);
  const Strides strides{extent_, extent_};
  if (index_offset_ == value_bytes_) {
    return copy_(to, from, value_bytes_ + sizeof(int), pairs, strides);
  }
  copy_(to, from, value_bytes_, pairs, strides);
  copy_(to + index_offset_, from + index_offset_, sizeof(int), pairs, strides);
}

void Lengthened::pack(uint32_t /*block*/, size_t offset, std::span<std::byte> to) const {
  const size_t own = std::min(to.size(), block_.size() - std::min(offset, block_.size()));
  block_.read(0, offset, to.first(own));
  longer_.read(0, offset + own, to.subspan(own));
}

void Lengthened::unpack(uint32_t /*block*/, size_t /*offset*/,
                        std::span<const std::byte> /*from*/) const {
  throw std::logic_error("a collective wrote to its source");
}

}  // namespace tutti::mpi
