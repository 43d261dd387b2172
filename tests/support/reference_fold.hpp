// What a reduction must give, from the CPU's own arithmetic. It shares no code with the card.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <type_traits>

#include "hls/interface/reduction.hpp"

namespace tutti::test {

template <class T>
T reference_fold_element(hls::Operation operation, T left, T right) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr T kNan = std::numeric_limits<T>::quiet_NaN();
    if (std::isnan(left) || std::isnan(right)) return kNan;
    const bool less = left == right ? std::signbit(left) : left < right;
    switch (operation) {
      case hls::Operation::kSum: return std::isnan(left + right) ? kNan : left + right;
      case hls::Operation::kMin: return less ? left : right;
      case hls::Operation::kMax: return less ? right : left;
    }
  } else {
    using Unsigned = std::make_unsigned_t<T>;
    switch (operation) {
      case hls::Operation::kSum:
        return static_cast<T>(static_cast<Unsigned>(left) + static_cast<Unsigned>(right));
      case hls::Operation::kMin: return std::min(left, right);
      case hls::Operation::kMax: return std::max(left, right);
    }
  }
  throw std::invalid_argument("reference_fold: unknown operation");
}

template <class T>
void reference_fold_as(hls::Operation operation, void* accumulator, const void* operand,
                       size_t bytes) {
  if (bytes % sizeof(T) != 0) throw std::invalid_argument("reference_fold: a partial element");
  for (size_t offset = 0; offset < bytes; offset += sizeof(T)) {
    T left;
    T right;
    std::memcpy(&left, static_cast<const std::byte*>(accumulator) + offset, sizeof(T));
    std::memcpy(&right, static_cast<const std::byte*>(operand) + offset, sizeof(T));
    const T result = reference_fold_element(operation, left, right);
    std::memcpy(static_cast<std::byte*>(accumulator) + offset, &result, sizeof(T));
  }
}

// Folds `operand` into `accumulator`, element by element. Neither needs to be aligned.
inline void reference_fold(hls::ElementType type, hls::Operation operation, void* accumulator,
                           const void* operand, size_t bytes) {
  using enum hls::ElementType;
  switch (type) {
    case kI32: return reference_fold_as<int32_t>(operation, accumulator, operand, bytes);
    case kI64: return reference_fold_as<int64_t>(operation, accumulator, operand, bytes);
    case kU32: return reference_fold_as<uint32_t>(operation, accumulator, operand, bytes);
    case kU64: return reference_fold_as<uint64_t>(operation, accumulator, operand, bytes);
    case kF32: return reference_fold_as<float>(operation, accumulator, operand, bytes);
    case kF64: return reference_fold_as<double>(operation, accumulator, operand, bytes);
  }
  throw std::invalid_argument("reference_fold: unknown element type");
}

}  // namespace tutti::test
