#include "runtime/fold/fold.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <stdexcept>
#include <type_traits>

#include "runtime/fold/short_floats.hpp"

namespace tutti::host {
namespace {

struct Vectors {
  const std::byte* left;
  const std::byte* right;
  std::byte* result;
  size_t bytes;
};

template <class T>
T load(const void* bytes) {
  std::array<std::byte, sizeof(T)> copy;
  std::memcpy(copy.data(), bytes, sizeof(T));
  return std::bit_cast<T>(copy);
}

template <class T, class Combine>
void combine_all(Vectors vectors, Combine combine) {
  for (size_t offset = 0; offset < vectors.bytes; offset += sizeof(T)) {
    const T result = combine(load<T>(vectors.left + offset), load<T>(vectors.right + offset));
    std::memcpy(vectors.result + offset, &result, sizeof(T));
  }
}

// The type that a T computes as.
template <class T>
using Number = std::conditional_t<std::is_class_v<T>, float, T>;

template <class T>
T sum(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(left) + static_cast<uint64_t>(right));
  } else {
    const Number<T> total = Number<T>(left) + Number<T>(right);
    return T(std::isnan(total) ? std::numeric_limits<Number<T>>::quiet_NaN() : total);
  }
}

enum class Seek : uint8_t { kLeast, kGreatest };

template <Seek Sought, class T>
bool beats(T value, T other) {
  return Sought == Seek::kLeast ? value < other : value > other;
}

template <Seek Sought, class T>
T extreme(T left, T right) {
  const auto a = Number<T>(left);
  const auto b = Number<T>(right);
  if constexpr (!std::is_integral_v<T>) {
    if (std::isunordered(a, b)) return T(std::numeric_limits<Number<T>>::quiet_NaN());
    if (a == b) return std::signbit(a) == (Sought == Seek::kLeast) ? left : right;
  }
  return beats<Sought>(a, b) ? left : right;
}

// Each member starts a half of the pair, and the rest of that half is padding.
template <class Value, class Index>
class Pair {
 public:
  Pair(Value value, Index index) {
    std::memcpy(&halves_[0], &value, sizeof(value));
    std::memcpy(&halves_[1], &index, sizeof(index));
  }

  Value value() const { return load<Value>(&halves_[0]); }
  Index index() const { return load<Index>(&halves_[1]); }

 private:
  std::array<std::conditional_t<sizeof(Value) == 8, uint64_t, uint32_t>, 2> halves_{};
};

template <Seek Sought, class Value, class Index>
Index index_of_extreme(Pair<Value, Index> left, Pair<Value, Index> right) {
  const auto a = Number<Value>(left.value());
  const auto b = Number<Value>(right.value());
  if constexpr (!std::is_integral_v<Value>) {
    if (std::isnan(a) != std::isnan(b)) return std::isnan(a) ? left.index() : right.index();
  }
  if (beats<Sought>(a, b)) return left.index();
  if (beats<Sought>(b, a)) return right.index();
  // For a floating-point index, this is IEEE 754's total order.
  return std::is_lt(std::strong_order(left.index(), right.index())) ? left.index() : right.index();
}

template <Seek Sought, class Value, class Index>
void locate_all(Vectors vectors) {
  using Located = Pair<Value, Index>;
  combine_all<Located>(vectors, [](Located a, Located b) {
    return Located(extreme<Sought>(a.value(), b.value()), index_of_extreme<Sought>(a, b));
  });
}

template <class T>
void fold_bits(hls::Operation operation, Vectors vectors) {
  using enum hls::Operation;
  switch (operation) {
    case kBand: return combine_all<T>(vectors, std::bit_and<T>());
    case kBor: return combine_all<T>(vectors, std::bit_or<T>());
    case kBxor: return combine_all<T>(vectors, std::bit_xor<T>());
    case kLand: return combine_all<T>(vectors, std::logical_and<T>());
    case kLor: return combine_all<T>(vectors, std::logical_or<T>());
    default: return combine_all<T>(vectors, [](T a, T b) { return (a != 0) != (b != 0); });
  }
}

template <class T, class Index = int32_t>
void fold_as(hls::Operation operation, Vectors vectors) {
  using enum hls::Operation;
  using enum Seek;
  switch (operation) {
    case kSum: return combine_all<T>(vectors, [](T a, T b) { return sum(a, b); });
    case kMin: return combine_all<T>(vectors, [](T a, T b) { return extreme<kLeast>(a, b); });
    case kMax: return combine_all<T>(vectors, [](T a, T b) { return extreme<kGreatest>(a, b); });
    case kMinloc: return locate_all<kLeast, T, Index>(vectors);
    case kMaxloc: return locate_all<kGreatest, T, Index>(vectors);
    default:
      if constexpr (std::is_integral_v<T>) fold_bits<std::make_unsigned_t<T>>(operation, vectors);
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
    case kI8: return fold_as<int8_t>(operation, vectors);
    case kI16: return fold_as<int16_t>(operation, vectors);
    case kU8: return fold_as<uint8_t>(operation, vectors);
    case kU16: return fold_as<uint16_t>(operation, vectors);
    case kF16: return fold_as<Half>(operation, vectors);
    case kBF16: return fold_as<Bfloat16>(operation, vectors);
    case kF32Pair: return fold_as<float, float>(operation, vectors);
    case kF64Pair: return fold_as<double, double>(operation, vectors);
  }
}

}  // namespace tutti::host
