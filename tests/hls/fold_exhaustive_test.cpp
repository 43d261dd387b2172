// The sum of every two half-precision numbers, and of every two bfloat16 numbers, on the host and
// in each of a lane's four adders.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "hls/reduction/fold.hpp"
#include "runtime/fold/fold.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference_fold.hpp"

namespace tutti::hls {
namespace {

constexpr uint32_t kValues = 1U << 16U;
constexpr uint32_t kPerWord = 32;
constexpr uint32_t kAdders = 4;
using Elements16 = std::array<uint16_t, kPerWord>;

// The adders take turns with the two orders of the operands.
bool folds_to(ElementType type, const Elements16& same, Elements16 others, Elements16 expected) {
  Elements16 on_host;
  host::fold(type, Operation::kSum, std::as_bytes(std::span(same)),
             std::as_bytes(std::span(others)), std::as_writable_bytes(std::span(on_host)));
  if (on_host != expected) return false;
  for (uint32_t turn = 0; turn < kAdders; ++turn) {
    const Word<512> sum = Fold<512>::apply({std::bit_cast<Word<512>>(turn % 2 == 0 ? same : others),
                                            std::bit_cast<Word<512>>(turn % 2 == 0 ? others : same),
                                            type, Operation::kSum});
    if (std::bit_cast<Elements16>(sum) != expected) return false;
    std::ranges::rotate(others, others.begin() + 1);
    std::ranges::rotate(expected, expected.begin() + 1);
  }
  return true;
}

template <class Short>
void check_every_sum(ElementType type) {
  std::vector<double> values(kValues);
  for (uint32_t bits = 0; bits < kValues; ++bits) {
    values[bits] = double(std::bit_cast<Short>(static_cast<uint16_t>(bits)));
  }
  for (uint32_t left = 0; left < kValues; ++left) {
    Elements16 same;
    same.fill(static_cast<uint16_t>(left));
    for (uint32_t first = 0; first <= left; first += kPerWord) {
      Elements16 others;
      Elements16 expected;
      for (uint32_t index = 0; index < kPerWord; ++index) {
        others[index] = static_cast<uint16_t>(first + index);
        expected[index] = Short(test::reference_fold_element(Operation::kSum, values[left],
                                                             values[first + index]))
                              .bits;
      }
      if (!folds_to(type, same, others, expected)) {
        FAIL("a wrong sum of bits " << left << " and one of the 32 from " << first);
      }
    }
    SUCCEED();
  }
}

TEST_CASE("every sum of two halves") {
  check_every_sum<test::Half>(ElementType::kF16);
}

TEST_CASE("every sum of two bfloat16 numbers") {
  check_every_sum<test::Bfloat16>(ElementType::kBF16);
}

}  // namespace
}  // namespace tutti::hls
