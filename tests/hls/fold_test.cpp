// The fold against the CPU's arithmetic, bit for bit.
#include "hls/reduction/fold.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <ios>
#include <limits>
#include <random>
#include <sstream>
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
constexpr Layout kFloat{ElementType::kF32, 32, 23};
constexpr Layout kDouble{ElementType::kF64, 64, 52};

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

// The halves of a lane use different logic, so each 32-bit pair goes through both.
template <int Bits = 512>
void check_all_operations(ElementType type, const std::vector<Pair>& pairs) {
  REQUIRE_FALSE(pairs.empty());
  const uint32_t bytes = element_bytes(type);
  const size_t per_word = Word<Bits>::kBytes / bytes;
  for (uint32_t operation = 0; operation < kOperations; ++operation) {
    std::string failure;
    for (size_t skew = 0; skew < 8 / bytes; ++skew) {
      for (size_t start = skew; start <= pairs.size() && failure.empty(); start += per_word) {
        typename Fold<Bits>::In in{{}, {}, type, static_cast<Operation>(operation)};
        for (size_t index = 0; index < per_word; ++index) {
          const Pair& pair = pairs[(start + index) % pairs.size()];
          set_element(in.left, bytes, index, pair.left);
          set_element(in.right, bytes, index, pair.right);
        }
        failure = mismatch<Bits>(in);
      }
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
  CHECK(fold(kMin, 0.0, -0.0) == kDouble.sign());
  CHECK(fold(kMax, -0.0, 0.0) == 0);
  CHECK(fold(kSum, -0.0, -0.0) == kDouble.sign());
  CHECK(fold(kSum, -0.0, 0.0) == 0);
  CHECK(fold(kSum, -1.5, 1.5) == 0);
}

TEST_CASE("all pairs of special floating-point values") {
  for (const Layout& layout : {kFloat, kDouble}) {
    check_all_operations(layout.type, all_pairs(special_values(layout)));
  }
}

TEST_CASE("ties and sticky bits at every alignment") {
  for (const Layout& layout : {kFloat, kDouble}) {
    std::vector<Pair> pairs;
    const int exponent = layout.top_exponent() - 3;
    for (int gap = 0; gap <= 130; ++gap) {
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
  for (const Layout& layout : {kFloat, kDouble}) {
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
  for (const Layout& layout : {kFloat, kDouble}) {
    const int top = layout.top_exponent();
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const auto value = [&](int exponent) {
      const uint64_t fraction = below(2) == 0 ? random() : random_runs(random);
      return layout.number(std::clamp(exponent, 0, top - 1), fraction) | (random() & layout.sign());
    };
    std::vector<Pair> pairs;
    for (const int lowest : {0, top / 2, top - 4}) {
      for (const int spread : {3, layout.fraction_bits + 6}) {
        for (int i = 0; i < kRandomPairs / 3; ++i) {
          const int exponent = lowest + below(spread + 1);
          pairs.push_back({value(exponent), value(exponent - below(spread))});
        }
      }
    }
    check_all_operations(layout.type, pairs);
  }
}

TEST_CASE("integers around every power of two") {
  std::vector<uint64_t> values;
  for (int position = 0; position < 64; ++position) {
    const uint64_t bit = uint64_t{1} << position;
    values.insert(values.end(), {bit - 1, bit, bit + 1, ~bit, ~bit + 1});
  }
  using enum ElementType;
  for (const ElementType type : {kI32, kI64, kU32, kU64}) {
    check_all_operations(type, all_pairs(values));
  }
}

TEST_CASE("random bits of every type, at 512 and 128 bits") {
  for (uint32_t type = 0; type < kElementTypes; ++type) {
    check_all_operations<512>(static_cast<ElementType>(type), random_bits(type, kRandomPairs));
    check_all_operations<128>(static_cast<ElementType>(type), random_bits(type, kRandomPairs / 10));
  }
}

}  // namespace
}  // namespace tutti::hls
