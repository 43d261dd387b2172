// Floating-point addition, rounded to nearest even, with subnormals. An adder serves any format up
// to its own: unpack<Format>, add, truncate<Format>. Only the first and last steps cost logic for
// each format.
#pragma once

#include <cstdint>

#include "hls/primitives/uint.hpp"
#include "hls/reduction/float_format.hpp"
#include "hls/reduction/fold_lane.hpp"

namespace tutti {
namespace hls {

// The rounded sum is `bits + round_up`, so that all the elements of a lane can share the addition.
// A carry out of a fraction raises the exponent, at most to that of infinity.
struct TruncatedSum {
  uint64_t bits;
  uint64_t round_up;
  uint64_t overflowed;  // A mask of the elements of which only the sign is right.

  TruncatedSum operator<<(int distance) const {
    return {bits << distance, round_up << distance, overflowed << distance};
  }
  TruncatedSum operator|(const TruncatedSum& other) const {
    return {bits | other.bits, round_up | other.round_up, overflowed | other.overflowed};
  }
};

template <class Widest>
class FloatAdder {
 public:
  // Exponents keep their format's bias, and significands are aligned to the adder's top.
  struct Addends {
    uint64_t larger;
    uint64_t smaller;
    uint32_t larger_exponent;
    uint32_t smaller_exponent;
    uint32_t negative;
    uint32_t subtract;
  };

  // Normalised as far as the exponent allows.
  struct Unrounded {
    uint64_t fraction;
    uint32_t exponent;
    uint32_t negative;
  };

  // Both are finite, and `larger` has at least the magnitude of `smaller`.
  template <class Format>
  static Addends unpack(uint64_t larger, uint64_t smaller) {
    static_assert(Format::kFractionBits <= Widest::kFractionBits, "the adder is too narrow");
    constexpr int kPadding = kCarryPosition - 1 - Format::kFractionBits;
    return {Format::significand(larger) << kPadding,
            Format::significand(smaller) << kPadding,
            Format::scale(larger),
            Format::scale(smaller),
            Format::negative(larger),
            Format::negative(larger ^ smaller)};
  }

  static Unrounded add(const Addends& in) {
    const uint64_t aligned = align(in.smaller, in.larger_exponent - in.smaller_exponent);
    // The extra low bit is the carry into a subtraction, so that one adder does both.
    const uint64_t total =
        ((in.larger << 1U | 1U) + ((aligned << 1U) ^ ones_if(in.subtract != 0))) >> 1U &
        low_mask(kWidth);

    const uint32_t zeros = leading_zeros(total << (64 - kWidth) | 1U);
    const uint32_t shift = (zeros < in.larger_exponent ? zeros : in.larger_exponent) & kShiftMask;
    const uint64_t significand = total << shift;
    const auto normal = static_cast<uint32_t>(ones_if(((significand >> kCarryPosition) & 1U) != 0));
    const uint32_t cancelled = in.subtract & static_cast<uint32_t>(total == 0);
    return {significand & low_mask(kCarryPosition),
            (in.larger_exponent + 1 - shift) & normal & Widest::kSpecialExponent,
            in.negative & ~cancelled};
  }

  template <class Format>
  static TruncatedSum truncate(const Unrounded& sum) {
    constexpr int kDropped = kCarryPosition - Format::kFractionBits;
    const uint64_t exponent = sum.exponent & Format::kSpecialExponent;
    const uint64_t kept = sum.fraction >> kDropped;
    const auto sticky = static_cast<uint64_t>((sum.fraction & low_mask(kDropped - 1)) != 0);
    return {
        uint64_t{sum.negative} << Format::kSignPosition | exponent << Format::kFractionBits | kept,
        (sum.fraction >> (kDropped - 1)) & (sticky | kept) & 1U,
        ones_if(exponent == Format::kSpecialExponent) & low_mask(Format::kBits)};
  }

 private:
  // From the top: carry, hidden bit, fraction, then guard, round and sticky bits.
  static constexpr int kWidth = 2 + Widest::kFractionBits + 3;
  static constexpr int kCarryPosition = kWidth - 1;
  static constexpr uint32_t kShiftMask = (1U << index_bits(kWidth + 1)) - 1;

  static uint64_t align(uint64_t significand, uint32_t exponent_gap) {
    const uint32_t gap = exponent_gap & Widest::kSpecialExponent;
    const uint32_t distance = gap < kShiftMask ? gap : kShiftMask;
    const bool sticky = (significand & ~(~uint64_t{0} << distance)) != 0;
    return significand >> distance | static_cast<uint64_t>(sticky);
  }
};

}  // namespace hls
}  // namespace tutti
