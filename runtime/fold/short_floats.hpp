// The 16-bit floating-point types, which compute as floats. A float has over twice their precision,
// so rounding a sum to it first never changes the result.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace tutti::host {

// Drops `bits` bits, rounding to nearest even.
constexpr uint32_t round_off(uint32_t value, uint32_t bits) {
  return (value + (1U << (bits - 1)) - 1 + ((value >> bits) & 1U)) >> bits;
}

class Bfloat16 {
 public:
  // A NaN must be the canonical one.
  explicit Bfloat16(float value)
      : bits_(static_cast<uint16_t>(round_off(std::bit_cast<uint32_t>(value), 16))) {}

  explicit operator float() const { return std::bit_cast<float>(uint32_t{bits_} << 16U); }

 private:
  uint16_t bits_;
};

class Half {
 public:
  explicit Half(float value)
      : bits_(static_cast<uint16_t>((std::signbit(value) ? kSign : 0) | narrow(std::abs(value)))) {}

  explicit operator float() const {
    const float magnitude = widen(bits_ & ~kSign);
    return (bits_ & kSign) != 0 ? -magnitude : magnitude;
  }

 private:
  static constexpr uint32_t kSign = 0x8000;
  static constexpr uint32_t kInfinity = 0x7C00;
  static constexpr uint32_t kNan = 0x7E00;
  static constexpr uint32_t kLeastNormal = 0x0400;
  static constexpr uint32_t kExtraBits = 13;
  static constexpr uint32_t kExtraBias = (127U - 15U) << 23U;
  static constexpr float kSubnormalStep = 0x1p-24F;

  static float widen(uint32_t magnitude) {
    if (magnitude < kLeastNormal) return static_cast<float>(magnitude) * kSubnormalStep;
    const uint32_t bias = magnitude < kInfinity ? kExtraBias : 2 * kExtraBias;
    return std::bit_cast<float>((magnitude << kExtraBits) + bias);
  }

  static uint32_t narrow(float magnitude) {
    if (std::isnan(magnitude)) return kNan;
    if (magnitude >= 0x1p16F) return kInfinity;
    if (magnitude < kLeastNormal * kSubnormalStep) {
      return static_cast<uint32_t>(std::rint(magnitude / kSubnormalStep));
    }
    return round_off(std::bit_cast<uint32_t>(magnitude) - kExtraBias, kExtraBits);
  }

  uint16_t bits_;
};

}  // namespace tutti::host
