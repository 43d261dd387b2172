#include "runtime/card/exchange/packing.hpp"

#include <algorithm>
#include <utility>

namespace tutti::card {

Packing::Packing(irregular::Matrix bytes, uint32_t word_bytes, uint32_t rounds)
    : bytes_(std::move(bytes)),
      word_bytes_(word_bytes),
      rounds_(rounds),
      slices_(bytes_.in_units_of(uint64_t{word_bytes} * rounds)),
      longest_slice_(slices_.longest()),
      positions_(bytes_.members()) {
  for (uint32_t from = 1; from < bytes_.members(); ++from) {
    for (uint32_t to = 0; to < bytes_.members(); ++to) {
      positions_.at(from, to) = positions_.at(from - 1, to) + slices_.at(from - 1, to);
    }
  }
}

size_t Packing::bytes(uint32_t from, uint32_t to, uint32_t round, uint64_t offset) const {
  const uint64_t slice = slices_.at(from, to);
  const uint64_t end = std::min(bytes_.at(from, to), (round + 1) * slice * word_bytes_);
  return end - std::min(end, (round * slice + offset) * word_bytes_);
}

}  // namespace tutti::card
