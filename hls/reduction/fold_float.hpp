// The floating-point half of a fold. Each lane has a double adder, which also serves its upper
// float, and a float adder for the lower one.
#pragma once

#include <cstdint>

#include "hls/primitives/uint.hpp"
#include "hls/reduction/float_add.hpp"
#include "hls/reduction/float_format.hpp"
#include "hls/reduction/fold_lane.hpp"
#include "hls/reduction/fold_order.hpp"

namespace tutti {
namespace hls {

// Right wherever both elements are finite.
template <int Bits>
Word<Bits> add_floats(const OrderedOperands<Bits>& operands, bool halves) {
  using Wide = FloatAdder<Binary64>;
  using Narrow = FloatAdder<Binary32>;
  constexpr int kLanes = Word<Bits>::kLanes;
  const uint64_t* larger = operands.first.lane;
  const uint64_t* smaller = operands.second.lane;

  Wide::Addends addends[kLanes];
  if (halves) {
    for (int i = 0; i < kLanes; ++i) {
      addends[i] = Wide::unpack<Binary32>(upper_half(larger[i]), upper_half(smaller[i]));
    }
  } else {
    for (int i = 0; i < kLanes; ++i) addends[i] = Wide::unpack<Binary64>(larger[i], smaller[i]);
  }

  Wide::Unrounded wide[kLanes];
  for (int i = 0; i < kLanes; ++i) wide[i] = Wide::add(addends[i]);

  Word<Bits> sum;
  if (halves) {
    for (int i = 0; i < kLanes; ++i) {
      const Narrow::Unrounded narrow =
          Narrow::add(Narrow::unpack<Binary32>(lower_half(larger[i]), lower_half(smaller[i])));
      sum.lane[i] = join_halves(Wide::round<Binary32>(wide[i]), Narrow::round<Binary32>(narrow));
    }
  } else {
    for (int i = 0; i < kLanes; ++i) sum.lane[i] = Wide::round<Binary64>(wide[i]);
  }
  return sum;
}

// Overrides `result` where an operand is infinite or NaN.
template <class Format>
uint64_t with_specials(uint64_t result, uint64_t first, uint64_t second, bool sum) {
  if (Format::is_nan(first) || Format::is_nan(second)) return Format::kCanonicalNan;
  if (Format::finite(first)) return result;
  const bool opposite_infinities =
      !Format::finite(second) && Format::negative(first) != Format::negative(second);
  if (sum && opposite_infinities) return Format::kCanonicalNan;
  return (first & uint64_t{1} << Format::kSignPosition) | Format::kInfinity;
}

template <int Bits>
Word<Bits> fold_floats(const OrderedOperands<Bits>& operands, const FoldMode& mode) {
  const uint64_t* first = operands.first.lane;
  const uint64_t* second = operands.second.lane;
  Word<Bits> result = mode.sum ? add_floats(operands, mode.halves) : operands.first;
  if (mode.halves) {
    for (int i = 0; i < Word<Bits>::kLanes; ++i) {
      const uint64_t upper = with_specials<Binary32>(
          upper_half(result.lane[i]), upper_half(first[i]), upper_half(second[i]), mode.sum);
      const uint64_t lower = with_specials<Binary32>(
          lower_half(result.lane[i]), lower_half(first[i]), lower_half(second[i]), mode.sum);
      result.lane[i] = join_halves(upper, lower);
    }
  } else {
    for (int i = 0; i < Word<Bits>::kLanes; ++i) {
      result.lane[i] = with_specials<Binary64>(result.lane[i], first[i], second[i], mode.sum);
    }
  }
  return result;
}

}  // namespace hls
}  // namespace tutti
