// Exact-width values. tutti-lower gives a UInt<N> field N flip-flops, and a bool one.
#pragma once

#include <cstdint>
#include <type_traits>

namespace tutti {
namespace hls {

constexpr uint64_t low_mask(int bits) {
  return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
}

// The width of an index into `count` things; at least 1.
constexpr int index_bits(uint64_t count) {
  int bits = 1;
  while ((uint64_t{1} << bits) < count) ++bits;
  return bits;
}

// Arithmetic happens in the built-in type that a UInt converts to; storing wraps to N bits.
template <int N>
class UInt {
  static_assert(N >= 1 && N <= 64, "wider values are a Word or an array");

 public:
  using Storage = std::conditional_t<
      N <= 8, uint8_t,
      std::conditional_t<N <= 16, uint16_t, std::conditional_t<N <= 32, uint32_t, uint64_t>>>;
  using Value = std::conditional_t<N <= 32, uint32_t, uint64_t>;

  constexpr UInt() = default;
  constexpr UInt(uint64_t value) : bits_(static_cast<Storage>(value & low_mask(N))) {}
  template <int M>
  constexpr UInt(UInt<M> other) : UInt(uint64_t{typename UInt<M>::Value(other)}) {}

  constexpr operator Value() const { return bits_; }
  constexpr bool bit(uint32_t index) const { return ((Value{bits_} >> index) & 1U) != 0; }

  constexpr UInt& operator+=(uint64_t other) { return *this = bits_ + other; }
  constexpr UInt& operator-=(uint64_t other) { return *this = bits_ - other; }
  constexpr UInt& operator|=(uint64_t other) { return *this = bits_ | other; }
  constexpr UInt& operator&=(uint64_t other) { return *this = bits_ & other; }
  constexpr UInt& operator^=(uint64_t other) { return *this = bits_ ^ other; }
  constexpr UInt& operator++() { return *this += 1; }
  constexpr UInt& operator--() { return *this -= 1; }

 private:
  Storage bits_ = 0;
};

// One beat of the data path. Lane 0 holds the bytes at the lowest addresses.
template <int Bits>
struct Word {
  static_assert(Bits >= 128 && (Bits & (Bits - 1)) == 0, "a word is 128, 256, 512... bits");
  static constexpr int kLanes = Bits / 64;
  static constexpr int kBytes = Bits / 8;

  uint64_t lane[kLanes] = {};
};

// The index of the lowest set bit. `mask` must not be zero.
constexpr uint32_t lowest_bit(uint64_t mask) {
  return static_cast<uint32_t>(__builtin_ctzll(mask));
}

// The number of zeros above the highest set bit. `value` must not be zero.
constexpr uint32_t leading_zeros(uint64_t value) {
  return static_cast<uint32_t>(__builtin_clzll(value));
}

}  // namespace hls
}  // namespace tutti
