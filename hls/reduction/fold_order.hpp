// Minimum and maximum, with or without an index, from the carries of the fold's one integer adder.
#pragma once

#include <cstdint>

#include "hls/interface/reduction.hpp"
#include "hls/primitives/uint.hpp"
#include "hls/reduction/fold_lane.hpp"
#include "hls/reduction/fold_mode.hpp"

namespace tutti {
namespace hls {

// In the top bit of each value: whether right has the one sought. In that of each index: whether
// right has the lower one. Either answer may come where the two are equal.
inline uint64_t right_is_better(uint64_t left, uint64_t right, uint64_t left_is_larger,
                                uint64_t index, const FoldMode& mode) {
  const uint64_t floating =
      choose_bits(index, ones_if(has_float_index(mode.type())), ones_if(is_floating(mode.type())));
  const uint64_t less_by_sign = right ^ (ones_if(is_unsigned(mode.type())) & ~index);
  // Among negative floats the larger magnitude is the lesser value.
  const uint64_t less_by_magnitude = left_is_larger ^ (left & floating);
  return choose_bits(left ^ right, less_by_sign, less_by_magnitude) ^
         (ones_if(mode.seeks_maximum()) & ~index);
}

// Which pair gives its index.
struct Contest {
  bool tied;
  bool right_wins;
};

// Of the values at the low end of two lanes. Zeros tie whatever their signs, as MPI has it, and NaN
// beats every number.
inline Contest contest(uint64_t left, uint64_t right, bool right_wins, const FoldMode& mode) {
  const bool equal =
      mode.with_size([&](auto size) { return ((left ^ right) & decltype(size)::kMask) == 0; });
  if (!is_floating(mode.type())) return {equal, right_wins};
  return mode.with_format(Binary64{}, [&](auto format) {
    using Format = decltype(format);
    if (Format::is_nan(left)) return Contest{Format::is_nan(right), false};
    const bool zeros = ((left | right) & low_mask(Format::kSignPosition)) == 0;
    return Contest{equal || zeros, right_wins || Format::is_nan(right)};
  });
}

// Padding becomes zero. A value means nothing where either operand is NaN.
template <int Bits>
Word<Bits> choose_extremes(const Word<Bits>& left, const Word<Bits>& right,
                           const Word<Bits>& left_is_larger, const FoldMode& mode) {
  Word<Bits> chosen;
  Contest values{};
  for (int i = 0; i < Word<Bits>::kLanes; ++i) {
    const PairFields fields = mode.fields(i);
    const uint64_t better =
        right_is_better(left.lane[i], right.lane[i], left_is_larger.lane[i], fields.index, mode);
    uint64_t from_right = mode.with_size([&](auto size) { return size.spread_tops(better); });
    if (locates(mode.operation())) {
      if (i % 2 == 0 || !mode.fills_lane()) {
        values = contest(left.lane[i], right.lane[i], (from_right & 1U) != 0, mode);
      }
      const bool lower_index =
          (((fields.index >> 63U) != 0 ? better >> 63U : better >> 31U) & 1U) != 0;
      from_right = choose_bits(fields.index, ones_if(values.tied ? lower_index : values.right_wins),
                               from_right);
    }
    const uint64_t kept = fields.value | fields.index;
    chosen.lane[i] = (left.lane[i] & (kept & ~from_right)) | (right.lane[i] & (kept & from_right));
  }
  return chosen;
}

}  // namespace hls
}  // namespace tutti
