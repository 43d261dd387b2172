#include "runtime/fold/fold.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <type_traits>

namespace tutti::host {
namespace {

struct Vectors {
  const std::byte* left;
  const std::byte* right;
  std::byte* result;
  size_t bytes;
};

template <class T, class Combine>
void combine_all(Vectors vectors, Combine combine) {
  for (size_t offset = 0; offset < vectors.bytes; offset += sizeof(T)) {
    T left;
    T right;
    std::memcpy(&left, vectors.left + offset, sizeof(T));
    std::memcpy(&right, vectors.right + offset, sizeof(T));
    const T result = combine(left, right);
    std::memcpy(vectors.result + offset, &result, sizeof(T));
  }
}

template <class T>
T sum(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(left) + static_cast<uint64_t>(right));
  } else {
    const T total = left + right;
    return std::isnan(total) ? std::numeric_limits<T>::quiet_NaN() : total;
  }
}

template <bool Least, class T>
T extreme(T left, T right) {
  if constexpr (!std::is_integral_v<T>) {
    if (std::isunordered(left, right)) return std::numeric_limits<T>::quiet_NaN();
    if (left == right) return std::signbit(left) == Least ? left : right;
  }
  return Least ? std::min(left, right) : std::max(left, right);
}

template <class T>
void fold_as(hls::Operation operation, Vectors vectors) {
  using enum hls::Operation;
  switch (operation) {
    case kSum: return combine_all<T>(vectors, [](T a, T b) { return sum(a, b); });
    case kMin: return combine_all<T>(vectors, [](T a, T b) { return extreme<true>(a, b); });
    case kMax: return combine_all<T>(vectors, [](T a, T b) { return extreme<false>(a, b); });
  }
}

}  // namespace

void fold(hls::ElementType type, hls::Operation operation, std::span<const std::byte> left,
          std::span<const std::byte> right, std::span<std::byte> result) {
  if (!hls::can_fold(type, operation)) {
    throw std::invalid_argument("fold: the operation is not defined for the element type");
  }
  if (left.size() != result.size() || right.size() != result.size()) {
    throw std::invalid_argument("fold: the vectors differ in size");
  }
  if (result.size() % hls::element_bytes(type, operation) != 0) {
    throw std::invalid_argument("fold: the vectors end within an element");
  }
  const Vectors vectors{left.data(), right.data(), result.data(), result.size()};
  using enum hls::ElementType;
  switch (type) {
    case kI32: return fold_as<int32_t>(operation, vectors);
    case kI64: return fold_as<int64_t>(operation, vectors);
    case kU32: return fold_as<uint32_t>(operation, vectors);
    case kU64: return fold_as<uint64_t>(operation, vectors);
    case kF32: return fold_as<float>(operation, vectors);
    case kF64: return fold_as<double>(operation, vectors);
  }
}

}  // namespace tutti::host
