// A 64-bit lane of a word holds one, two, four or eight elements. A fact about each of them is kept
// in its top bit, or spread over all its bits as a mask.
#pragma once

#include <cstdint>

#include "hls/primitives/uint.hpp"

namespace tutti {
namespace hls {

// A choice that depends on the data is a mask, because the simulator would mispredict a branch.
constexpr uint64_t ones_if(bool condition) {
  return condition ? ~uint64_t{0} : 0;
}

constexpr uint64_t choose_bits(uint64_t mask, uint64_t if_set, uint64_t if_clear) {
  return (if_set & mask) | (if_clear & ~mask);
}

template <int ElementBits>
struct Elements {
  static constexpr int kBits = ElementBits;
  static constexpr uint64_t kMask = low_mask(kBits);
  static constexpr uint64_t kBottoms = ~uint64_t{0} / kMask;
  static constexpr uint64_t kTops = kBottoms << (kBits - 1);

  // A mask of the elements for which `holds(position)`, given the position of their lowest bit.
  template <class Predicate>
  static uint64_t where(Predicate holds) {
    uint64_t mask = 0;
#pragma GCC unroll 8
    for (int position = 0; position < 64; position += kBits) {
      mask |= (ones_if(holds(position)) & kMask) << position;
    }
    return mask;
  }

  static uint64_t spread_tops(uint64_t lane) {
    return where([&](int position) { return ((lane >> (position + kBits - 1)) & 1U) != 0; });
  }

  static uint64_t nonzero(uint64_t lane) {
    return where([&](int position) { return ((lane >> position) & kMask) != 0; });
  }
};

}  // namespace hls
}  // namespace tutti
