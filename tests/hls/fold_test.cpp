// The fold against the CPU's arithmetic, bit for bit.
#include "hls/reduction/fold.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <ios>
#include <limits>
#include <numeric>
#include <random>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/fold/fold.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference_fold.hpp"

namespace tutti::hls {
namespace {

constexpr int kRandomPairs = 1'000'000;

struct Pair {
  uint64_t left;
  uint64_t right;
};

// Builds test values without the hardware's own description of the formats.
struct Layout {
  ElementType type;
  int width;
  int fraction_bits;

  uint64_t sign() const { return uint64_t{1} << (width - 1); }
  uint64_t hidden_bit() const { return uint64_t{1} << fraction_bits; }
  int top_exponent() const { return (1 << (width - 1 - fraction_bits)) - 1; }
  uint64_t number(int exponent, uint64_t fraction) const {
    return static_cast<uint64_t>(exponent) << fraction_bits | (fraction & (hidden_bit() - 1));
  }
};
constexpr Layout kHalf{ElementType::kF16, 16, 10};
constexpr Layout kBfloat{ElementType::kBF16, 16, 7};
constexpr Layout kFloat{ElementType::kF32, 32, 23};
constexpr Layout kDouble{ElementType::kF64, 64, 52};
constexpr std::array kLayouts = {kHalf, kBfloat, kFloat, kDouble};

template <int Bits>
uint64_t element(const Word<Bits>& word, uint32_t bytes, size_t index) {
  uint64_t value = 0;
  std::memcpy(&value, reinterpret_cast<const char*>(word.lane) + index * bytes, bytes);
  return value;
}

template <int Bits>
void set_element(Word<Bits>& word, uint32_t bytes, size_t index, uint64_t value) {
  std::memcpy(reinterpret_cast<char*>(word.lane) + index * bytes, &value, bytes);
}

// Describes the first element of `in` that folds wrongly in either order; empty if there is none.
template <int Bits>
std::string mismatch(const typename Fold<Bits>::In& in) {
  Word<Bits> expected = in.left;
  test::reference_fold(in.type, in.operation, expected.lane, in.right.lane, sizeof expected.lane);
  const uint32_t bytes = element_bytes(in.type);
  Word<Bits> on_host;
  host::fold(in.type, in.operation, std::as_bytes(std::span(in.left.lane)),
             std::as_bytes(std::span(in.right.lane)),
             std::as_writable_bytes(std::span(on_host.lane)));
  for (const Word<Bits>& actual : {on_host, Fold<Bits>::apply(in),
                                   Fold<Bits>::apply({in.right, in.left, in.type, in.operation})}) {
    if (std::ranges::equal(actual.lane, expected.lane)) continue;
    size_t index = 0;
    while (element(actual, bytes, index) == element(expected, bytes, index)) ++index;
    std::ostringstream text;
    text << "element " << index << std::hex << ": " << element(in.left, bytes, index) << " and "
         << element(in.right, bytes, index) << " give " << element(actual, bytes, index) << ", not "
         << element(expected, bytes, index);
    return text.str();
  }
  return {};
}

// The elements of a lane use different logic, so each pair goes through every place in one.
template <int Bits = 512>
void check_operation(ElementType type, Operation operation, const std::vector<Pair>& pairs) {
  REQUIRE_FALSE(pairs.empty());
  const uint32_t bytes = element_bytes(type);
  const size_t per_word = Word<Bits>::kBytes / bytes;
  std::string failure;
  for (size_t skew = 0; skew < 8 / bytes; ++skew) {
    for (size_t start = 0; start < pairs.size() && failure.empty(); start += per_word) {
      typename Fold<Bits>::In in{{}, {}, type, operation};
      for (size_t index = 0; index < per_word; ++index) {
        const Pair& pair = pairs[(start + skew + index) % pairs.size()];
        set_element(in.left, bytes, index, pair.left);
        set_element(in.right, bytes, index, pair.right);
      }
      failure = mismatch<Bits>(in);
    }
  }
  CAPTURE(type, operation);
  CHECK(failure == std::string());
}

void check_all_operations(ElementType type, const std::vector<Pair>& pairs) {
  for (const auto& [other, operation] : test::every_fold()) {
    if (other == type && !locates(operation)) check_operation(type, operation, pairs);
  }
}

// Each pair of values is given indices in either order, and random padding.
template <int Bits>
void check_locations(ElementType type, const std::vector<Pair>& values,
                     const std::vector<uint64_t>& indices) {
  std::mt19937_64 random(3);
  const uint32_t value_bytes = element_bytes(type);
  const uint32_t index_bytes = has_float_index(type) ? value_bytes : 4;
  for (const Operation operation : {Operation::kMinloc, Operation::kMaxloc}) {
    const uint32_t bytes = element_bytes(type, operation);
    const auto place = [&](Word<Bits>& word, size_t offset, uint64_t value) {
      for (size_t at = offset; at < offset + bytes; at += 8) word.lane[at / 8] = random();
      set_element(word, value_bytes, offset / value_bytes, value);
      set_element(word, index_bytes, (offset + bytes / 2) / index_bytes,
                  indices[random() % indices.size()]);
    };
    std::string failure;
    for (size_t next = 0; next < values.size() && failure.empty();) {
      typename Fold<Bits>::In in{{}, {}, type, operation};
      for (size_t offset = 0; offset < Word<Bits>::kBytes; offset += bytes, ++next) {
        place(in.left, offset, values[next % values.size()].left);
        place(in.right, offset, values[next % values.size()].right);
      }
      failure = mismatch<Bits>(in);
    }
    CAPTURE(type, operation);
    CHECK(failure == std::string());
  }
}

std::vector<Pair> all_pairs(const std::vector<uint64_t>& values) {
  std::vector<Pair> pairs;
  for (const uint64_t left : values) {
    for (const uint64_t right : values) pairs.push_back({left, right});
  }
  return pairs;
}

// Zeros, subnormals, the ends of the normal range, infinities, and quiet and signalling NaNs.
std::vector<uint64_t> special_values(const Layout& layout) {
  const int top = layout.top_exponent();
  const int precision = layout.fraction_bits + 1;
  const uint64_t half = layout.hidden_bit() / 2;
  const uint64_t ones = layout.hidden_bit() - 1;
  std::vector<uint64_t> values;
  for (const int exponent :
       {0, 1, 2, 3, precision, precision + 1, top / 2, top / 2 + 1, top - precision - 2,
        top - precision - 1, top - precision, top - 2, top - 1, top}) {
    for (const uint64_t fraction :
         {uint64_t{0}, uint64_t{1}, uint64_t{2}, half - 1, half, half + 1, ones - 1, ones}) {
      values.push_back(layout.number(exponent, fraction));
      values.push_back(layout.number(exponent, fraction) | layout.sign());
    }
  }
  return values;
}

std::vector<uint64_t> around_powers_of_two(uint32_t bytes) {
  std::vector<uint64_t> values;
  for (uint32_t position = 0; position < 8 * bytes; ++position) {
    const uint64_t bit = uint64_t{1} << position;
    values.insert(values.end(), {bit - 1, bit, bit + 1, ~bit, ~bit + 1});
  }
  return values;
}

// Long runs of equal bits make the ties and long carries that uniform bits almost never do.
uint64_t random_runs(std::mt19937_64& random) {
  uint64_t choices = random();
  uint64_t bits = 0;
  for (uint64_t edges = choices % 8; edges > 0; --edges) {
    choices >>= 6U;
    bits ^= ~uint64_t{0} >> (choices % 64);
  }
  return bits;
}

std::vector<Pair> random_bits(uint64_t seed, int count) {
  std::mt19937_64 random(seed);
  std::vector<Pair> pairs(count);
  for (Pair& pair : pairs) pair = {random(), random()};
  return pairs;
}

template <class T>
T fold_one(ElementType type, Operation operation, T left, T right) {
  Fold<128>::In in{{}, {}, type, operation};
  std::memcpy(in.left.lane, &left, sizeof left);
  std::memcpy(in.right.lane, &right, sizeof right);
  T result;
  std::memcpy(&result, Fold<128>::apply(in).lane, sizeof result);
  return result;
}

TEST_CASE("NaN results are canonical and -0 is below +0") {
  using enum Operation;
  const auto fold = [](Operation operation, double left, double right) {
    return std::bit_cast<uint64_t>(fold_one(ElementType::kF64, operation, left, right));
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  CHECK(fold(kSum, kInfinity, -kInfinity) == 0x7ff8'0000'0000'0000);
  for (const Operation operation : {kSum, kMin, kMax}) {
    CHECK(fold_one<uint64_t>(ElementType::kF64, operation, 0xfff0'0000'0000'0001, 0) ==
          0x7ff8'0000'0000'0000);
    CHECK(fold_one<uint32_t>(ElementType::kF32, operation, 0, 0xff80'0001) == 0x7fc0'0000);
  }
  CHECK(fold_one<uint16_t>(ElementType::kF16, kSum, 0xfc01, 0) == 0x7e00);
  CHECK(fold_one<uint16_t>(ElementType::kBF16, kMax, 0, 0xff81) == 0x7fc0);
  CHECK(fold(kMin, 0.0, -0.0) == kDouble.sign());
  CHECK(fold(kMax, -0.0, 0.0) == 0);
  CHECK(fold(kSum, -0.0, -0.0) == kDouble.sign());
  CHECK(fold(kSum, -0.0, 0.0) == 0);
  CHECK(fold(kSum, -1.5, 1.5) == 0);
}

TEST_CASE("all pairs of special floating-point values") {
  for (const Layout& layout : kLayouts) {
    check_all_operations(layout.type, all_pairs(special_values(layout)));
  }
}

TEST_CASE("ties and sticky bits at every alignment") {
  for (const Layout& layout : kLayouts) {
    std::vector<Pair> pairs;
    const int exponent = layout.top_exponent() - 3;
    for (int gap = 0; gap <= std::min(130, exponent); ++gap) {
      for (int position = 0; position <= layout.fraction_bits; ++position) {
        const uint64_t bit = uint64_t{1} << position;
        for (const uint64_t larger : {uint64_t{0}, uint64_t{1}, ~uint64_t{1}, ~uint64_t{0}}) {
          for (const uint64_t smaller : {bit, bit + 1, bit - 1, ~bit}) {
            const uint64_t right = layout.number(exponent - gap, smaller);
            pairs.push_back({layout.number(exponent, larger), right});
            pairs.push_back({layout.number(exponent, larger), right | layout.sign()});
          }
        }
      }
    }
    check_all_operations(layout.type, pairs);
  }
}

TEST_CASE("cancellation to every depth at every exponent") {
  std::mt19937_64 random(1);
  for (const Layout& layout : kLayouts) {
    std::vector<Pair> pairs;
    for (int exponent = 0; exponent < layout.top_exponent(); ++exponent) {
      for (int differing = 0; differing <= layout.fraction_bits; ++differing) {
        const uint64_t step = random() % (uint64_t{1} << differing);
        // Below a power of two, the neighbour has the next lower exponent.
        for (const uint64_t fraction : {uint64_t{0}, uint64_t{random()}}) {
          const uint64_t value = layout.number(exponent, fraction);
          pairs.push_back({value, (value - std::min(step, value)) | layout.sign()});
        }
      }
    }
    check_all_operations(layout.type, pairs);
  }
}

TEST_CASE("random floating-point values that overlap") {
  std::mt19937_64 random(2);
  for (const Layout& layout : kLayouts) {
    const int top = layout.top_exponent();
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const auto value = [&](int exponent) {
      const uint64_t fraction = below(2) == 0 ? random() : random_runs(random);
      return layout.number(std::clamp(exponent, 0, top - 1), fraction) | (random() & layout.sign());
    };
    std::vector<Pair> pairs;
    for (const int lowest : {0, top / 2, top - 4}) {
      for (const int spread : {3, layout.fraction_bits + 6}) {
        for (int i = 0; i < kRandomPairs / (layout.width == 16 ? 12 : 3); ++i) {
          const int exponent = lowest + below(spread + 1);
          pairs.push_back({value(exponent), value(exponent - below(spread))});
        }
      }
    }
    check_operation(layout.type, Operation::kSum, pairs);
  }
}

TEST_CASE("integers around every power of two, and all pairs of bytes") {
  using enum ElementType;
  for (const ElementType type : {kI16, kI32, kI64, kU16, kU32, kU64}) {
    check_all_operations(type, all_pairs(around_powers_of_two(element_bytes(type))));
  }
  std::vector<uint64_t> bytes(256);
  std::iota(bytes.begin(), bytes.end(), 0);
  for (const ElementType type : {kI8, kU8}) check_all_operations(type, all_pairs(bytes));
}

TEST_CASE("minloc and maxloc of special values, with ties and with any padding") {
  using enum ElementType;
  const auto check = [](ElementType type, const std::vector<uint64_t>& values,
                        const std::vector<uint64_t>& indices) {
    std::vector<Pair> pairs = all_pairs(values);
    for (int copy = 0; copy < 50; ++copy) {
      for (const uint64_t value : values) pairs.push_back({value, value});
    }
    check_locations<512>(type, pairs, indices);
    check_locations<128>(type, pairs, indices);
  };
  const std::vector<uint64_t> integers = around_powers_of_two(4);
  for (const ElementType type : {kI8, kI16, kI32, kI64, kU8, kU16, kU32, kU64}) {
    check(type, around_powers_of_two(element_bytes(type)), integers);
  }
  for (const Layout& layout : kLayouts) {
    check(layout.type, special_values(layout), integers);
    check_locations<512>(layout.type, std::vector<Pair>(100, {0, layout.sign()}), integers);
  }
  check(kF32Pair, special_values(kFloat), special_values(kFloat));
  check(kF64Pair, special_values(kDouble), special_values(kDouble));
}

TEST_CASE("ties go to the lower index, zeros tie, and NaN wins") {
  struct Located {
    float value;
    int32_t index;
  };
  const auto fold = [](Operation operation, Located left, Located right) {
    return std::bit_cast<uint64_t>(fold_one(ElementType::kF32, operation, left, right));
  };
  using enum Operation;
  const float nan = -std::numeric_limits<float>::quiet_NaN();
  CHECK(fold(kMinloc, {1, 7}, {2, 3}) == 0x7'3f80'0000);
  CHECK(fold(kMaxloc, {1, 7}, {2, 8}) == 0x8'4000'0000);
  CHECK(fold(kMaxloc, {2, 7}, {2, -1}) == 0xffff'ffff'4000'0000);
  CHECK(fold(kMinloc, {-0.0F, 7}, {0, 3}) == 0x3'8000'0000);
  CHECK(fold(kMaxloc, {-0.0F, 3}, {0, 7}) == 0x3'0000'0000);
  CHECK(fold(kMaxloc, {1, 3}, {nan, 7}) == 0x7'7fc0'0000);
  CHECK(fold(kMinloc, {nan, 7}, {nan, 3}) == 0x3'7fc0'0000);
}

TEST_CASE("random bits for every type and operation, at 512 and 128 bits") {
  for (const auto& [type, operation] : test::every_fold()) {
    const bool rounds = is_floating(type) && operation == Operation::kSum;
    const int count = rounds ? kRandomPairs : kRandomPairs / 50;
    check_operation<512>(type, operation, random_bits(static_cast<uint64_t>(type), count));
    check_operation<128>(type, operation, random_bits(static_cast<uint64_t>(type), count / 10));
  }
}

TEST_CASE("only the documented types and operations go together") {
  // For each type, a bit for each operation.
  constexpr uint32_t kInteger = 0b11'111'111'111;
  constexpr uint32_t kFloating = 0b11'000'000'111;
  constexpr uint32_t kPair = 0b11'000'000'000;
  constexpr std::array<uint32_t, 17> kDefined = {
      kInteger, kInteger, kInteger, kInteger,  kFloating, kFloating, kInteger,
      kInteger, kInteger, kInteger, kFloating, kFloating, kPair,     kPair};
  for (uint32_t type = 0; type < kDefined.size(); ++type) {
    uint32_t defined = 0;
    for (uint32_t operation = 0; operation < 32; ++operation) {
      if (can_fold(static_cast<ElementType>(type), static_cast<Operation>(operation))) {
        defined |= 1U << operation;
      }
    }
    CHECK(defined == kDefined[type]);
  }
}

TEST_CASE("the host folds in place at any alignment, and refuses what is not a fold") {
  std::mt19937_64 random(4);
  std::array<std::byte, 100> memory{};
  const auto left = std::span(memory).subspan(1, 48);
  const auto right = std::span(memory).subspan(51, 48);
  for (const auto& [type, operation] : test::every_fold()) {
    for (const auto result : {left, right}) {
      for (std::byte& byte : memory) byte = static_cast<std::byte>(random());
      std::vector<std::byte> expected(left.begin(), left.end());
      test::reference_fold(type, operation, expected.data(), right.data(), expected.size());
      host::fold(type, operation, left, right, result);
      CHECK(std::ranges::equal(result, expected));
    }
  }
  using enum ElementType;
  using enum Operation;
  CHECK_THROWS_AS(host::fold(kF32, kBor, left, right, left), std::invalid_argument);
  CHECK_THROWS_AS(host::fold(kI32, kSum, left, right.first(8), left), std::invalid_argument);
  CHECK_THROWS_AS(host::fold(kF64, kMinloc, left.first(8), right.first(8), left.first(8)),
                  std::invalid_argument);
}

}  // namespace
}  // namespace tutti::hls
