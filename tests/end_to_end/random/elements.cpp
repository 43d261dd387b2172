#include "tests/end_to_end/random/elements.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstring>
#include <limits>

namespace tutti::tester {
namespace {

using enum Operation;

template <typename Value>
struct Located {
  Value value;
  int index;

  bool operator==(const Located&) const = default;
};

template <typename Value>
Value load(const std::byte* from) {
  Value value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <std::integral Value>
void make(Operation operation, uint64_t bits, bool tame, Value& value) {
  if (operation == kLand) bits = bits % 8 == 0 ? 0 : bits >> 3;
  if (operation == kLor || operation == kLxor) bits = bits % 4 == 0 ? bits >> 2 : 0;
  if (operation == kProd) bits |= 1;
  if (tame && operation == kSum && sizeof(Value) <= 2) bits %= 8;
  if (tame && std::unsigned_integral<Value>) bits &= std::numeric_limits<Value>::max() >> 1;
  value = static_cast<Value>(bits);
}

void make(Operation /*operation*/, uint64_t bits, bool /*tame*/, bool& value) {
  value = bits % 2 == 0;
}

// Sums and products of these are exact in any order.
template <std::floating_point Value>
void make(Operation operation, uint64_t bits, bool /*tame*/, Value& value) {
  value = static_cast<Value>(bits % 2001) - 1000;
  if (operation == kProd) value = std::array<Value, 4>{-1, 2, 0.5, 1}[bits % 4];
  if (operation == kRoundedSum) value /= 997;
}

template <typename Part>
void make(Operation operation, uint64_t bits, bool tame, std::complex<Part>& value) {
  std::array<Part, 2> parts{};
  make(operation, bits, tame, parts[0]);
  make(operation, bits >> 32, tame, parts[1]);
  if (operation == kProd) parts = {Part(bits % 3) - 1, bits % 8 < 4 ? Part{1} : Part{-1}};
  value = {parts[0], parts[1]};
}

template <typename Value>
void make(Operation /*operation*/, uint64_t bits, bool /*tame*/, Located<Value>& pair) {
  pair.value = static_cast<Value>(static_cast<int>(bits % 5) - 2);
  pair.index = static_cast<int>((bits >> 8) % 1000);
}

template <std::integral Value>
Value fold(Operation operation, Value left, Value right) {
  // The unary plus says that a char here is a number.
  const auto one = static_cast<uint64_t>(+left);
  const auto other = static_cast<uint64_t>(+right);
  switch (operation) {
    case kSum: return static_cast<Value>(one + other);
    case kProd: return static_cast<Value>(static_cast<uint64_t>(one * other));
    case kMin: return std::min(left, right);
    case kMax: return std::max(left, right);
    case kLand: return one != 0 && other != 0;
    case kLor: return one != 0 || other != 0;
    case kLxor: return (one != 0) != (other != 0);
    case kBand: return static_cast<Value>(one & other);
    case kBor: return static_cast<Value>(one | other);
    case kBxor: return static_cast<Value>(one ^ other);
    case kUserSum: return static_cast<Value>(one + other + 1);
    default: break;
  }
  // The halves are the shift and the odd scale of a map x -> scale * x + shift.
  const uint64_t scale = (one >> 32) | 1;
  return static_cast<Value>((scale * ((other >> 32) | 1)) << 32 | uint32_t(scale * other + one));
}

template <std::floating_point Value>
Value fold(Operation operation, Value left, Value right) {
  if (operation == kMin) return std::min(left, right);
  if (operation == kMax) return std::max(left, right);
  return operation == kProd ? left * right : left + right;
}

template <typename Part>
std::complex<Part> fold(Operation operation, std::complex<Part> left, std::complex<Part> right) {
  return operation == kProd ? left * right : left + right;
}

template <typename Value>
Located<Value> fold(Operation operation, Located<Value> left, Located<Value> right) {
  if (left.value == right.value) return {left.value, std::min(left.index, right.index)};
  return (left.value < right.value) == (operation == kMinloc) ? left : right;
}

template <typename Value>
Element element(const char* name, MPI_Datatype type, const std::vector<Operation>& operations) {
  static_assert(sizeof(Value) <= kLargestElement);
  std::vector<Element::Part> parts = {{0, sizeof(Value)}};
  if constexpr (requires { &Value::index; }) {
    parts = {{0, sizeof(Value::value)}, {offsetof(Value, index), sizeof(int)}};
  }
  return {name,
          type,
          sizeof(Value),
          alignof(Value),
          parts,
          operations,
          [](Operation operation, uint64_t bits, bool tame, std::byte* to) {
            Value value{};
            make(operation, bits, tame, value);
            std::memcpy(to, &value, sizeof value);
          },
          [](Operation operation, const std::byte* left, std::byte* right) {
            const Value result = fold(operation, load<Value>(left), load<Value>(right));
            std::memcpy(right, &result, sizeof result);
          },
          []([[maybe_unused]] Operation operation, const std::byte* one, const std::byte* other) {
            if constexpr (std::floating_point<Value>) {
              const Value error = std::abs(load<Value>(one) - load<Value>(other));
              return error <=
                     (operation == kRoundedSum ? 256 : 0) * std::numeric_limits<Value>::epsilon();
            } else if constexpr (std::integral<Value>) {
              return std::memcmp(one, other, sizeof(Value)) == 0;
            } else {
              return load<Value>(one) == load<Value>(other);
            }
          }};
}

}  // namespace

const std::vector<Element>& elements() {
  static const std::vector<Element> all = [] {
    const std::vector integer = {kSum, kProd, kMin, kMax, kLand, kLor, kLxor, kBand, kBor, kBxor};
    const std::vector real = {kSum, kProd, kMin, kMax, kRoundedSum};
    const std::vector complex = {kSum, kProd};
    const std::vector located = {kMinloc, kMaxloc};
#define ELEMENT(Value, type, ...) element<Value>(#type, type, __VA_ARGS__)
    return std::vector{ELEMENT(uint8_t, MPI_UINT8_T, integer),
                       ELEMENT(uint64_t, MPI_UINT64_T, integer),
                       ELEMENT(int8_t, MPI_SIGNED_CHAR, integer),
                       ELEMENT(short, MPI_SHORT, integer),
                       ELEMENT(uint16_t, MPI_UINT16_T, integer),
                       ELEMENT(int, MPI_INT, integer),
                       ELEMENT(unsigned, MPI_UNSIGNED, integer),
                       ELEMENT(long, MPI_LONG, integer),
                       ELEMENT(unsigned long, MPI_UNSIGNED_LONG, integer),
                       ELEMENT(uint8_t, MPI_BYTE, {kBand, kBor, kBxor}),
                       ELEMENT(bool, MPI_C_BOOL, {kLand, kLor, kLxor}),
                       ELEMENT(float, MPI_FLOAT, real),
                       ELEMENT(double, MPI_DOUBLE, real),
                       ELEMENT(long double, MPI_LONG_DOUBLE, {kSum, kProd, kMin, kMax}),
                       ELEMENT(std::complex<float>, MPI_C_FLOAT_COMPLEX, complex),
                       ELEMENT(std::complex<double>, MPI_C_DOUBLE_COMPLEX, complex),
                       ELEMENT(Located<int>, MPI_2INT, located),
                       ELEMENT(Located<short>, MPI_SHORT_INT, located),
                       ELEMENT(Located<float>, MPI_FLOAT_INT, located),
                       ELEMENT(Located<long>, MPI_LONG_INT, located),
                       ELEMENT(Located<double>, MPI_DOUBLE_INT, located),
                       ELEMENT(Located<long double>, MPI_LONG_DOUBLE_INT, located)};
#undef ELEMENT
  }();
  return all;
}

}  // namespace tutti::tester
