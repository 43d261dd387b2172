// The first step of a fold. One comparison serves minimum, maximum and the floating-point adder.
#pragma once

#include <cstdint>

#include "hls/primitives/uint.hpp"
#include "hls/reduction/fold_lane.hpp"

namespace tutti {
namespace hls {

// Of each pair of elements, `first` has the minimum, the maximum, or for a sum the larger
// magnitude.
template <int Bits>
struct OrderedOperands {
  Word<Bits> first;
  Word<Bits> second;
};

// The answer is in bit `SignPosition`; the other bits mean nothing.
template <int SignPosition>
uint64_t right_goes_first(uint64_t left, uint64_t right, const FoldMode& mode) {
  // The borrow: set where left has the smaller magnitude.
  const uint64_t smaller = (left & low_mask(SignPosition)) - (right & low_mask(SignPosition));
  const uint64_t signs_decide = (left ^ right) & ones_if(!mode.sum);
  const uint64_t less_by_sign = left ^ ones_if(mode.is_unsigned);
  // Among negative floats the larger magnitude is the lesser value.
  const uint64_t less_by_magnitude = smaller ^ (left & ones_if(mode.floating && !mode.sum));
  const uint64_t less = (signs_decide & less_by_sign) | (~signs_decide & less_by_magnitude);
  return less ^ ones_if(mode.minimum);
}

template <int Bits>
OrderedOperands<Bits> order_operands(const Word<Bits>& left, const Word<Bits>& right,
                                     const FoldMode& mode) {
  constexpr int kLanes = Word<Bits>::kLanes;
  uint64_t exchange[kLanes];
  for (int i = 0; i < kLanes; ++i) {
    exchange[i] = uint64_t{0} - (right_goes_first<63>(left.lane[i], right.lane[i], mode) >> 63U);
  }
  // That holds for an upper half too: the lower halves sway it only where either order will do.
  if (mode.halves) {
    for (int i = 0; i < kLanes; ++i) {
      const uint64_t lower = lower_half(right_goes_first<31>(left.lane[i], right.lane[i], mode));
      exchange[i] = join_halves(upper_half(exchange[i]), lower_half(uint64_t{0} - (lower >> 31U)));
    }
  }
  OrderedOperands<Bits> ordered;
  for (int i = 0; i < kLanes; ++i) {
    const uint64_t difference = (left.lane[i] ^ right.lane[i]) & exchange[i];
    ordered.first.lane[i] = left.lane[i] ^ difference;
    ordered.second.lane[i] = right.lane[i] ^ difference;
  }
  return ordered;
}

}  // namespace hls
}  // namespace tutti
