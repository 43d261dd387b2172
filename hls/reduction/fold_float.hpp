// Floating-point sums, and NaN. Each lane has four adders, and each adder serves the element that
// ends at one bit: a double adder at 64, a float adder at 32, and short ones at 48 and 16.
#pragma once

#include <cstdint>

#include "hls/primitives/uint.hpp"
#include "hls/reduction/float_add.hpp"
#include "hls/reduction/float_format.hpp"
#include "hls/reduction/fold_lane.hpp"
#include "hls/reduction/fold_mode.hpp"

namespace tutti {
namespace hls {

// The adder for the element that ends at bit `End`. It adds in the mode's format, up to `Widest`.
template <class Widest, int End>
class ElementSum {
 public:
  ElementSum(uint64_t larger, uint64_t smaller, const FoldMode& mode)
      : total_(Adder::add(mode.with_format(Widest{}, [&](auto format) {
          using Format = decltype(format);
          return Adder::template unpack<Format>(larger >> (End - Format::kBits),
                                                smaller >> (End - Format::kBits));
        }))) {}

  template <class Format>
  TruncatedSum as(Format /*format*/) const {
    return Adder::template truncate<Format>(total_) << (End - Format::kBits);
  }

 private:
  using Adder = FloatAdder<Widest>;

  typename Adder::Unrounded total_;
};

// Right wherever both elements are finite. Where one is infinite, so is the sign.
inline TruncatedSum add_floats(uint64_t left, uint64_t right, uint64_t left_is_larger,
                               const FoldMode& mode) {
  const uint64_t in_order = mode.with_format(Binary64{}, [&](auto format) {
    return Elements<decltype(format)::kBits>::spread_tops(left_is_larger);
  });
  const uint64_t larger = choose_bits(in_order, left, right);
  const uint64_t smaller = choose_bits(in_order, right, left);

  const ElementSum<Binary64, 64> at_64(larger, smaller, mode);
  if (mode.fills_lane()) return at_64.as(Binary64{});
  const ElementSum<Binary32, 32> at_32(larger, smaller, mode);
  if (!mode.is_short()) return at_64.as(Binary32{}) | at_32.as(Binary32{});
  const ElementSum<AnyShortFormat, 48> at_48(larger, smaller, mode);
  const ElementSum<AnyShortFormat, 16> at_16(larger, smaller, mode);
  return mode.with_format(AnyShortFormat{}, [&](auto format) {
    return at_64.as(format) | at_48.as(format) | at_32.as(format) | at_16.as(format);
  });
}

// Masks of the elements whose result does not come from arithmetic. NaN has precedence.
struct Specials {
  uint64_t infinite;
  uint64_t nan;
};

inline Specials find_specials(uint64_t left, uint64_t right, const FoldMode& mode) {
  return mode.with_format(Binary64{}, [&](auto format) {
    using Format = decltype(format);
    using Each = Elements<Format::kBits>;
    const uint64_t any = Each::where(
        [&](int at) { return !Format::finite(left >> at) || !Format::finite(right >> at); });
    const uint64_t nan = Each::where([&](int at) {
      const uint64_t a = left >> at;
      const uint64_t b = right >> at;
      const bool opposite_infinities =
          !Format::finite(a) && !Format::finite(b) && Format::negative(a ^ b);
      return Format::is_nan(a) || Format::is_nan(b) || (mode.sums() && opposite_infinities);
    });
    return Specials{any & ones_if(mode.sums()), nan};
  });
}

inline uint64_t round_or_replace(const TruncatedSum& result, const Specials& specials,
                                 const FoldMode& mode) {
  struct Patterns {
    uint64_t signs;
    uint64_t infinities;
    uint64_t quiet_bits;
  };
  const Patterns patterns = mode.with_format(Binary64{}, [](auto format) {
    using Format = decltype(format);
    using Each = Elements<Format::kBits>;
    return Patterns{Each::kTops, Each::kBottoms * Format::kInfinity,
                    Each::kBottoms * (Format::kCanonicalNan ^ Format::kInfinity)};
  });
  const uint64_t replaced =
      ((specials.infinite | result.overflowed) & ~patterns.signs) | specials.nan;
  const uint64_t replacement = patterns.infinities | (patterns.quiet_bits & specials.nan);
  return choose_bits(replaced, replacement, result.bits) + (result.round_up & ~replaced);
}

}  // namespace hls
}  // namespace tutti
