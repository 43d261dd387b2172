// Floating-point addition, rounded to nearest even, with subnormals. An adder serves any format up
// to its own: unpack<Format>, add, round<Format>. Only the first and last steps cost logic for
// each format.
//
// Choices that depend on the data are masks where a compiler might branch, because the simulator
// would mispredict them.
#pragma once

#include <cstdint>

#include "hls/primitives/uint.hpp"
#include "hls/reduction/float_format.hpp"

namespace tutti {
namespace hls {

constexpr uint64_t ones_if(bool condition) {
  return uint64_t{0} - static_cast<uint64_t>(condition);
}

template <class Widest>
class FloatAdder {
 public:
  // The exponent keeps its format's bias, and the significand is aligned to the adder's top.
  struct Addend {
    bool negative;
    uint32_t exponent;
    uint64_t significand;
  };

  // Normalised as far as the exponent allows. Bit 0 of the significand is sticky.
  struct Unrounded {
    bool negative;
    uint32_t exponent;
    uint64_t significand;
  };

  template <class Format>
  static Addend unpack(uint64_t bits) {
    static_assert(Format::kFractionBits <= Widest::kFractionBits, "the adder is too narrow");
    const uint32_t exponent = Format::exponent(bits);
    const bool normal = exponent != 0;
    const uint64_t significand =
        static_cast<uint64_t>(normal) << Format::kFractionBits | Format::fraction(bits);
    return {Format::negative(bits), exponent | static_cast<uint32_t>(!normal),
            significand << (kCarryPosition - 1 - Format::kFractionBits)};
  }

  // Both are finite, and `larger` has at least the magnitude of `smaller`.
  static Unrounded add(const Addend& larger, const Addend& smaller) {
    const bool subtract = larger.negative != smaller.negative;
    const uint64_t aligned = align(smaller.significand, larger.exponent - smaller.exponent);
    // The extra low bit is the carry into a subtraction, so that one adder does both.
    const uint64_t total =
        ((larger.significand << 1U | 1U) + ((aligned << 1U) ^ ones_if(subtract))) >> 1U &
        low_mask(kWidth);

    const uint32_t zeros = leading_zeros(total << (64 - kWidth) | uint64_t{1} << (63 - kWidth));
    const uint32_t shift = (zeros < larger.exponent ? zeros : larger.exponent) & kShiftMask;
    const uint64_t significand = total << shift;
    const bool normal = ((significand >> kCarryPosition) & 1U) != 0;
    const bool cancelled = (ones_if(subtract) & ones_if(total == 0)) != 0;
    return {static_cast<bool>(ones_if(larger.negative) & ~ones_if(cancelled)),
            static_cast<uint32_t>((larger.exponent + 1 - shift) & ones_if(normal)) &
                Widest::kSpecialExponent,
            significand & low_mask(kCarryPosition)};
  }

  template <class Format>
  static uint64_t round(const Unrounded& sum) {
    constexpr int kDropped = kCarryPosition - Format::kFractionBits;
    const uint64_t exponent = sum.exponent & Format::kSpecialExponent;
    const uint64_t fraction = sum.significand >> kDropped;
    const auto sticky = static_cast<uint64_t>((sum.significand & low_mask(kDropped - 1)) != 0);
    const uint64_t up = (sum.significand >> (kDropped - 1)) & (sticky | fraction) & 1U;
    // A carry out of the fraction raises the exponent, at most to that of infinity.
    const uint64_t magnitude = exponent == Format::kSpecialExponent
                                   ? Format::kInfinity
                                   : (exponent << Format::kFractionBits | fraction) + up;
    return static_cast<uint64_t>(sum.negative) << Format::kSignPosition |
           (magnitude & low_mask(Format::kSignPosition));
  }

 private:
  // From the top: carry, hidden bit, fraction, then guard, round and sticky bits.
  static constexpr int kWidth = 2 + Widest::kFractionBits + 3;
  static constexpr int kCarryPosition = kWidth - 1;
  static constexpr uint32_t kShiftMask = (1U << index_bits(kWidth + 1)) - 1;

  // Each step is a four-way choice, which is one LUT a bit, and gathers the bits that it drops.
  static uint64_t align(uint64_t significand, uint32_t exponent_gap) {
    const uint32_t gap = exponent_gap & Widest::kSpecialExponent;
    const uint32_t distance = gap < kShiftMask ? gap : kShiftMask;
    uint64_t dropped = 0;
    shift_right(significand, distance & 48U, dropped);
    shift_right(significand, distance & 12U, dropped);
    shift_right(significand, distance & 3U, dropped);
    return significand | static_cast<uint64_t>(dropped != 0);
  }

  static void shift_right(uint64_t& value, uint32_t distance, uint64_t& dropped) {
    dropped |= value & ~(~uint64_t{0} << distance);
    value >>= distance;
  }
};

}  // namespace hls
}  // namespace tutti
