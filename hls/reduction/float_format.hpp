// The floating-point formats, as bit patterns at the low end of a uint64_t.
#pragma once

#include <cstdint>

#include "hls/primitives/uint.hpp"

namespace tutti {
namespace hls {

template <int ExponentBits, int FractionBits>
struct FloatFormat {
  static constexpr int kFractionBits = FractionBits;
  static constexpr int kSignPosition = ExponentBits + FractionBits;
  static constexpr int kBits = kSignPosition + 1;
  static constexpr uint32_t kSpecialExponent = (1U << ExponentBits) - 1;
  static constexpr uint64_t kInfinity = uint64_t{kSpecialExponent} << FractionBits;
  // The only NaN that a reduction gives: positive, quiet, with no payload.
  static constexpr uint64_t kCanonicalNan = kInfinity | uint64_t{1} << (FractionBits - 1);

  static constexpr bool negative(uint64_t bits) { return ((bits >> kSignPosition) & 1U) != 0; }
  static constexpr uint32_t exponent(uint64_t bits) {
    return static_cast<uint32_t>(bits >> FractionBits) & kSpecialExponent;
  }
  static constexpr uint64_t fraction(uint64_t bits) { return bits & low_mask(FractionBits); }
  // A subnormal has the scale of the smallest normal number, and no hidden bit.
  static constexpr uint32_t scale(uint64_t bits) {
    return exponent(bits) | static_cast<uint32_t>(exponent(bits) == 0);
  }
  static constexpr uint64_t significand(uint64_t bits) {
    return static_cast<uint64_t>(exponent(bits) != 0) << FractionBits | fraction(bits);
  }
  static constexpr bool finite(uint64_t bits) { return exponent(bits) != kSpecialExponent; }
  static constexpr bool is_nan(uint64_t bits) { return !finite(bits) && fraction(bits) != 0; }
};

using Binary16 = FloatFormat<5, 10>;
using Bfloat16 = FloatFormat<8, 7>;
using Binary32 = FloatFormat<8, 23>;
using Binary64 = FloatFormat<11, 52>;
// No element has it, but an adder for it serves both formats of 16 bits.
using AnyShortFormat = FloatFormat<8, 10>;

}  // namespace hls
}  // namespace tutti
