// What a reduction must give, from the CPU's own arithmetic. It shares no code with the card, or
// with the host's fold.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "hls/interface/reduction.hpp"

namespace tutti::test {

// A 16-bit floating-point number, which computes as a double.
template <int FractionBits>
struct ShortFloat {
  static constexpr int kSign = 0x8000;
  static constexpr int kOne = 1 << FractionBits;
  static constexpr int kInfinity = kSign - kOne;
  static constexpr int kLeastExponent = 2 - kSign / kOne / 2;

  ShortFloat() = default;
  // Rounds to nearest even.
  explicit ShortFloat(double value) {
    double magnitude = std::isnan(value) ? kInfinity + kOne / 2 : kInfinity;
    if (std::isfinite(value)) {
      const int exponent = std::max(std::ilogb(value), kLeastExponent);
      const double steps = std::rint(std::ldexp(std::abs(value), FractionBits - exponent));
      magnitude = std::min(magnitude, steps + (exponent - kLeastExponent) * kOne);
    }
    bits = static_cast<uint16_t>(magnitude + (std::signbit(value) ? kSign : 0));
  }

  explicit operator double() const {
    const int magnitude = bits % kSign;
    if (magnitude > kInfinity) return std::numeric_limits<double>::quiet_NaN();
    const int binade = std::max(magnitude / kOne - 1, 0);
    const double value =
        magnitude == kInfinity
            ? std::numeric_limits<double>::infinity()
            : std::ldexp(magnitude - binade * kOne, binade + kLeastExponent - FractionBits);
    return bits < kSign ? value : -value;
  }

  uint16_t bits;
};
using Half = ShortFloat<10>;
using Bfloat16 = ShortFloat<7>;

template <class T>
T reference_fold_element(hls::Operation operation, T left, T right) {
  using enum hls::Operation;
  if constexpr (std::is_class_v<T>) {
    return T(reference_fold_element(operation, double(left), double(right)));
  } else if constexpr (std::is_floating_point_v<T>) {
    constexpr T kNan = std::numeric_limits<T>::quiet_NaN();
    if (std::isnan(left) || std::isnan(right)) return kNan;
    if (operation == kSum) return std::isnan(left + right) ? kNan : left + right;
    const bool less = left == right ? std::signbit(left) : left < right;
    return less == (operation == kMin) ? left : right;
  } else {
    const auto a = static_cast<std::make_unsigned_t<T>>(left);
    const auto b = static_cast<std::make_unsigned_t<T>>(right);
    switch (operation) {
      case kSum: return static_cast<T>(a + b);
      case kMin: return std::min(left, right);
      case kMax: return std::max(left, right);
      case kBand: return static_cast<T>(a & b);
      case kBor: return static_cast<T>(a | b);
      case kBxor: return static_cast<T>(a ^ b);
      case kLand: return a != 0 && b != 0;
      case kLor: return a != 0 || b != 0;
      case kLxor: return (a != 0) != (b != 0);
      default: throw std::invalid_argument("reference_fold: not an operation on single values");
    }
  }
}

template <class T>
T read_unaligned(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <class T>
bool same_number(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return left == right;
  } else {
    return double(left) == double(right) || (std::isnan(double(left)) && std::isnan(double(right)));
  }
}

// Orders a floating-point index by sign and magnitude, even if it is NaN.
template <class Index>
int64_t index_order(const std::byte* bytes) {
  using Bits = std::conditional_t<sizeof(Index) == 8, int64_t, int32_t>;
  const Bits bits = read_unaligned<Bits>(bytes);
  return std::is_integral_v<Index> || bits >= 0 ? bits
                                                : std::numeric_limits<Bits>::min() - bits - 1;
}

// The extreme value, the lowest index at which it is found, and zeros for padding.
template <class T, class Index>
void reference_fold_pair(hls::Operation extreme, std::byte* left, const std::byte* right) {
  struct Pair {
    T value;
    Index index;
  };
  constexpr size_t kIndex = offsetof(Pair, index);
  const T best = reference_fold_element(extreme, read_unaligned<T>(left), read_unaligned<T>(right));
  const bool from_right = !same_number(best, read_unaligned<T>(left)) ||
                          (same_number(best, read_unaligned<T>(right)) &&
                           index_order<Index>(right + kIndex) < index_order<Index>(left + kIndex));
  std::byte result[sizeof(Pair)] = {};
  std::memcpy(result, &best, sizeof(T));
  std::memcpy(result + kIndex, (from_right ? right : left) + kIndex, sizeof(Index));
  std::memcpy(left, result, sizeof(result));
}

template <class T, class Index = int32_t>
void reference_fold_as(hls::Operation operation, std::byte* left, const std::byte* right,
                       size_t bytes) {
  using enum hls::Operation;
  const bool pairs = operation == kMinloc || operation == kMaxloc;
  const size_t step = pairs ? sizeof(std::pair<T, Index>) : sizeof(T);
  if (bytes % step != 0) throw std::invalid_argument("reference_fold: a partial element");
  for (size_t at = 0; at < bytes; at += step) {
    if (pairs) {
      reference_fold_pair<T, Index>(operation == kMinloc ? kMin : kMax, left + at, right + at);
    } else {
      const T result = reference_fold_element(operation, read_unaligned<T>(left + at),
                                              read_unaligned<T>(right + at));
      std::memcpy(left + at, &result, sizeof(T));
    }
  }
}

// Folds `operand` into `accumulator`, element by element. Neither needs to be aligned.
inline void reference_fold(hls::ElementType type, hls::Operation operation, void* accumulator,
                           const void* operand, size_t bytes) {
  if (!hls::can_fold(type, operation)) throw std::invalid_argument("reference_fold: undefined");
  auto* left = static_cast<std::byte*>(accumulator);
  const auto* right = static_cast<const std::byte*>(operand);
  using enum hls::ElementType;
  switch (type) {
    case kI8: return reference_fold_as<int8_t>(operation, left, right, bytes);
    case kI16: return reference_fold_as<int16_t>(operation, left, right, bytes);
    case kI32: return reference_fold_as<int32_t>(operation, left, right, bytes);
    case kI64: return reference_fold_as<int64_t>(operation, left, right, bytes);
    case kU8: return reference_fold_as<uint8_t>(operation, left, right, bytes);
    case kU16: return reference_fold_as<uint16_t>(operation, left, right, bytes);
    case kU32: return reference_fold_as<uint32_t>(operation, left, right, bytes);
    case kU64: return reference_fold_as<uint64_t>(operation, left, right, bytes);
    case kF16: return reference_fold_as<Half>(operation, left, right, bytes);
    case kBF16: return reference_fold_as<Bfloat16>(operation, left, right, bytes);
    case kF32: return reference_fold_as<float>(operation, left, right, bytes);
    case kF64: return reference_fold_as<double>(operation, left, right, bytes);
    case kF32Pair: return reference_fold_as<float, float>(operation, left, right, bytes);
    case kF64Pair: return reference_fold_as<double, double>(operation, left, right, bytes);
  }
}

// Every type with every operation that it has.
inline std::vector<std::pair<hls::ElementType, hls::Operation>> every_fold() {
  std::vector<std::pair<hls::ElementType, hls::Operation>> folds;
  for (uint32_t number = 0; number < hls::kElementTypes * hls::kOperations; ++number) {
    const auto type = static_cast<hls::ElementType>(number / hls::kOperations);
    const auto operation = static_cast<hls::Operation>(number % hls::kOperations);
    if (hls::can_fold(type, operation)) folds.emplace_back(type, operation);
  }
  return folds;
}

}  // namespace tutti::test
