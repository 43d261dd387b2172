// What each operation makes of two elements: the definition that every faster loop must match.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <compare>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "runtime/fold/short_floats.hpp"

namespace tutti::host::elements {

template <class T>
T load(const void* bytes) {
  std::array<std::byte, sizeof(T)> copy;
  std::memcpy(copy.data(), bytes, sizeof(T));
  return std::bit_cast<T>(copy);
}

template <class T>
void store(const T& value, std::byte* bytes) {
  std::memcpy(bytes, &value, sizeof(T));
}

// The x87's format fills only 10 of its bytes.
inline void store(long double value, std::byte* bytes) {
  constexpr size_t kUsed = std::numeric_limits<long double>::digits == 64 ? 10 : sizeof(value);
  std::memset(bytes, 0, sizeof(value));
  std::memcpy(bytes, &value, kUsed);
}

// Each member starts a half of the pair, and the rest of that half is padding, which is zero.
template <class First, class Second>
class Pair {
 public:
  Pair(First first, Second second) {
    store(first, bytes_.data());
    store(second, bytes_.data() + kHalf);
  }

  First first() const { return load<First>(bytes_.data()); }
  Second second() const { return load<Second>(bytes_.data() + kHalf); }

 private:
  static constexpr size_t kHalf = std::max(sizeof(First), sizeof(Second));

  std::array<std::byte, 2 * kHalf> bytes_{};
};

// The type that a T computes as.
template <class T>
using Number = std::conditional_t<std::is_class_v<T>, float, T>;

template <class T>
T canonical(Number<T> number) {
  return T(std::isnan(number) ? std::numeric_limits<Number<T>>::quiet_NaN() : number);
}

template <class T>
T sum(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(left) + static_cast<uint64_t>(right));
  } else {
    return canonical<T>(Number<T>(left) + Number<T>(right));
  }
}

template <class T>
T product(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(left) * static_cast<uint64_t>(right));
  } else {
    return canonical<T>(Number<T>(left) * Number<T>(right));
  }
}

// C's product, in which an infinity times any number but zero stays infinite.
template <class T>
Pair<T, T> complex_product(Pair<T, T> left, Pair<T, T> right) {
  using Complex = std::complex<Number<T>>;
  const Complex result = Complex(Number<T>(left.first()), Number<T>(left.second())) *
                         Complex(Number<T>(right.first()), Number<T>(right.second()));
  return {canonical<T>(result.real()), canonical<T>(result.imag())};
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
  }
  // The total order puts -0 below +0, and no floating-point mode changes it.
  return std::is_lt(std::strong_order(a, b)) == (Sought == Seek::kLeast) ? left : right;
}

template <Seek Sought, class Value, class Index>
Index index_of_extreme(Pair<Value, Index> left, Pair<Value, Index> right) {
  const auto a = Number<Value>(left.first());
  const auto b = Number<Value>(right.first());
  const Index i = left.second();
  const Index j = right.second();
  if constexpr (!std::is_integral_v<Value>) {
    if (std::isnan(a) != std::isnan(b)) return std::isnan(a) ? i : j;
  }
  if (beats<Sought>(a, b)) return i;
  if (beats<Sought>(b, a)) return j;
  // For a floating-point index, this is IEEE 754's total order.
  return std::is_lt(std::strong_order(i, j)) ? i : j;
}

template <Seek Sought, class Value, class Index = int32_t>
Pair<Value, Index> locate(Pair<Value, Index> left, Pair<Value, Index> right) {
  return {extreme<Sought>(left.first(), right.first()), index_of_extreme<Sought>(left, right)};
}

template <class T>
T bit_and(T left, T right) {
  return left & right;
}

template <class T>
T bit_or(T left, T right) {
  return left | right;
}

template <class T>
T bit_xor(T left, T right) {
  return left ^ right;
}

template <class T>
T logical_and(T left, T right) {
  return left != 0 && right != 0;
}

template <class T>
T logical_or(T left, T right) {
  return left != 0 || right != 0;
}

template <class T>
T logical_xor(T left, T right) {
  return (left != 0) != (right != 0);
}

// A Folder::Kernel that takes one element at a time.
template <auto Combine>
void each(const void* /*context*/, const std::byte* left, const std::byte* right, std::byte* result,
          size_t bytes) {
  [=]<class T>(T (*)(T, T)) {
    for (size_t offset = 0; offset < bytes; offset += sizeof(T)) {
      store(Combine(load<T>(left + offset), load<T>(right + offset)), result + offset);
    }
  }(Combine);
}

}  // namespace tutti::host::elements
