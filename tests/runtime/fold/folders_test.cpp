// fold_test holds the scalar loops of the card's operations to the CPU's arithmetic. This holds
// the other operations to known results, and the vector loops to the scalar ones.
#include <algorithm>
#include <cfenv>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "runtime/fold/kernels.hpp"
#include "tests/support/catch.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace tutti::host {
namespace {

using enum hls::ElementType;
using Bytes = std::vector<std::byte>;

// Numbers whose top and bottom bits are often all alike, or those of an infinity or of 1: zeros,
// subnormals, NaNs, the integers' limits and equal values all turn up.
Bytes awkward(size_t bytes, size_t width, std::mt19937_64& random) {
  constexpr uint64_t kTops[] = {0, 0x7FFF, 0x7FF0, 0x7F80, 0x7C00, 0x3FF0, 0x3F80, 0x3C00, 0x0080};
  Bytes result(bytes);
  for (size_t offset = 0; offset + width <= bytes; offset += width) {
    uint64_t word = random();
    if (const uint64_t style = random() % 8; style > 1) {
      const uint64_t top = kTops[random() % std::size(kTops)] << 48U | word << 63U;
      const uint64_t unit = uint64_t{1} << (64 - 8 * width);
      word = style > 5 ? top | word >> 17U : top + unit * (random() % 4) - unit;
    }
    word >>= 64 - 8 * width;
    std::memcpy(&result[offset], &word, width);
  }
  return result;
}

// At any alignment and in place of either operand, with the bytes around the result untouched.
void check_alike(Folder::Kernel kernel, Folder::Kernel scalar, size_t width, size_t element) {
  constexpr size_t kMargin = 64;
  std::mt19937_64 random(width * element);
  const auto check = [&](size_t bytes) {
    const size_t shift = random() % kMargin;
    const Bytes left = awkward(bytes, width, random);
    const Bytes right = awkward(bytes, width, random);
    Bytes expected(bytes + 2 * kMargin, std::byte{0xEE});
    scalar(nullptr, left.data(), right.data(), &expected[shift], bytes);
    for (const Bytes* replaced : {static_cast<const Bytes*>(nullptr), &left, &right}) {
      Bytes actual(expected.size(), std::byte{0xEE});
      std::byte* const result = &actual[shift];
      if (replaced != nullptr) std::ranges::copy(*replaced, result);
      kernel(nullptr, replaced == &left ? result : left.data(),
             replaced == &right ? result : right.data(), result, bytes);
      if (actual != expected) FAIL(bytes << " bytes at offset " << shift);
    }
  };
  for (size_t bytes = 0; bytes <= 160; bytes += element) check(bytes);
  check(8192 * element);
  SUCCEED();
}

void check_type(const Kernels& kernels, hls::ElementType type, hls::Operation last) {
  const TypeKernels& scalar = scalar_kernels()[type];
  const size_t width = hls::element_bytes(type);
  for (uint32_t number = 0; number <= static_cast<uint32_t>(last); ++number) {
    const auto operation = static_cast<hls::Operation>(number);
    CAPTURE(type, operation);
    REQUIRE((kernels[type][operation] != nullptr) == hls::can_fold(type, operation));
    if (!hls::can_fold(type, operation)) continue;
    check_alike(kernels[type][operation], scalar[operation], width,
                hls::element_bytes(type, operation));
  }
  CAPTURE(type);
  if (hls::has_float_index(type)) return;
  check_alike(kernels[type].product, scalar.product, width, width);
  if (!hls::is_floating(type)) return;
  check_alike(kernels[type].complex_product, scalar.complex_product, width, 2 * width);
}

TEST_CASE("every instruction set gives the scalar bits") {
  for (const InstructionSet& set : supported_instruction_sets()) {
    CAPTURE(set.name);
    for (uint32_t type = 0; type < hls::kElementTypes; ++type) {
      check_type(set.kernels, static_cast<hls::ElementType>(type), hls::Operation::kMaxloc);
    }
  }
}

TEST_CASE("a folder has the fastest loop") {
  const Kernels best = supported_instruction_sets().front().kernels;
  CHECK(folder_for(kF64, hls::Operation::kSum).kernel == best[kF64][hls::Operation::kSum]);
#ifdef __x86_64__
  CHECK((best[kF64].product != scalar_kernels()[kF64].product) ==
        (__builtin_cpu_supports("sse4.2") != 0));
#endif
}

// Long enough for a vector loop and a tail, all of whose results must be alike.
template <class T>
T apply(const Folder& folder, const T& left, const T& right) {
  constexpr size_t kCount = 67;
  REQUIRE(folder.element_bytes == sizeof(T));
  Bytes a(kCount * sizeof(T));
  Bytes b(a.size());
  Bytes result(a.size(), std::byte{0xEE});
  for (size_t offset = 0; offset < a.size(); offset += sizeof(T)) {
    std::memcpy(&a[offset], &left, sizeof(T));
    std::memcpy(&b[offset], &right, sizeof(T));
  }
  folder(a.data(), b.data(), result.data(), result.size());
  CHECK(std::equal(result.begin() + sizeof(T), result.end(), result.begin()));
  T first;
  std::memcpy(&first, result.data(), sizeof(T));
  return first;
}

class SavedMode {
 public:
  SavedMode() { std::fegetenv(&saved_); }
  ~SavedMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_ = {};
};

TEST_CASE("arithmetic follows the thread's floating-point mode, and min and max do not") {
  const Folder sum = folder_for(kF32, hls::Operation::kSum);
  const SavedMode saved;
  std::fesetround(FE_UPWARD);
  CHECK(apply<uint32_t>(sum, 0x3F800000, 0x00800000) == 0x3F800001);
  CHECK(std::fegetround() == FE_UPWARD);
#ifdef __x86_64__
  constexpr unsigned kFlushSubnormals = 0x8040;
  _mm_setcsr(_mm_getcsr() | kFlushSubnormals);
  CHECK(apply<uint32_t>(sum, 1, 2) == 0);
#endif
  CHECK(apply<uint32_t>(folder_for(kF32, hls::Operation::kMin), 1, 2) == 1);
  CHECK(apply<uint32_t>(folder_for(kF32, hls::Operation::kMax), 2, 1) == 2);
  for (const InstructionSet& set : supported_instruction_sets()) {
    for (const auto type : {kF32, kF64}) check_type(set.kernels, type, hls::Operation::kMax);
  }
}

TEST_CASE("products wrap, round to even and have one NaN") {
  CHECK(apply<int8_t>(product_folder(kI8), -100, 3) == -44);
  CHECK(apply<uint16_t>(product_folder(kU16), 65535, 65535) == 1);
  CHECK(apply<int32_t>(product_folder(kI32), 100000, -100000) == -1410065408);
  CHECK(apply<uint64_t>(product_folder(kU64), 0x100000003, 0x100000005) == 0x80000000F);
  CHECK(apply(product_folder(kF64), -1.5, 2.5) == -3.75);
  CHECK(apply<uint32_t>(product_folder(kF32), 0xFF800000, 0) == 0x7FC00000);
  // 1.5 times the number after 1 lies halfway between two.
  CHECK(apply<uint16_t>(product_folder(kF16), 0x3E00, 0x3C01) == 0x3E02);
  CHECK(apply<uint16_t>(product_folder(kBF16), 0x3FC0, 0x3F81) == 0x3FC2);
  CHECK_FALSE(product_folder(kF64).on_card);
}

template <class T>
void check_complex(const Folder& folder) {
  using Complex = std::array<T, 2>;
  constexpr T kInfinity = std::numeric_limits<T>::infinity();
  constexpr T kStep = std::numeric_limits<T>::epsilon();
  CHECK(apply<Complex>(folder, {1, 2}, {3, -4}) == Complex{11, 2});
  CHECK(apply<Complex>(folder, {kInfinity, kInfinity}, {1, 0}) == Complex{kInfinity, kInfinity});
  // A fused multiply-add would leave one product's rounding error.
  CHECK(apply<Complex>(folder, {1 + kStep, 1 + kStep}, {1 + kStep, 1 + kStep})[0] == 0);
  CHECK_FALSE(folder.on_card);
}

TEST_CASE("complex products are C's") {
  check_complex<float>(complex_product_folder(kF32));
  check_complex<double>(complex_product_folder(kF64));
  check_complex<long double>(long_double_folder(LongDoubleOperation::kComplexProduct));
  using Halves = std::array<uint16_t, 2>;
  CHECK(apply<Halves>(complex_product_folder(kF16), {0x3C00, 0x4000}, {0x4200, 0xC400}) ==
        Halves{0x4980, 0x4000});
}

TEST_CASE("long doubles keep their precision, and their padding is zero") {
  using enum LongDoubleOperation;
  constexpr long double kStep = std::numeric_limits<long double>::epsilon();
  constexpr long double kNan = std::numeric_limits<long double>::quiet_NaN();
  CHECK(apply(long_double_folder(kSum), 1.0L, kStep) == 1 + kStep);
  CHECK(apply(long_double_folder(kProduct), 1 + kStep, -2.0L) == -2 - 2 * kStep);
  CHECK(apply(long_double_folder(kMax), 1.0L, 1 + kStep) == 1 + kStep);
  CHECK(std::signbit(apply(long_double_folder(kMin), 0.0L, -0.0L)));
  CHECK(std::isnan(apply(long_double_folder(kMin), 1.0L, kNan)));

  using Located = std::array<std::byte, 2 * sizeof(long double)>;
  const auto located = [](long double value, int index, std::byte padding) {
    Located bytes;
    bytes.fill(padding);
    std::memcpy(bytes.data(), &value, LDBL_MANT_DIG == 64 ? 10 : sizeof(value));
    std::memcpy(&bytes[sizeof(value)], &index, sizeof(index));
    return bytes;
  };
  const auto check = [&](LongDoubleOperation operation, long double other, long double value,
                         int index) {
    CHECK(apply(long_double_folder(operation), located(1, 7, std::byte{0x55}),
                located(other, -3, std::byte{0xAA})) == located(value, index, std::byte{0}));
  };
  check(kMinloc, 1 + kStep, 1, 7);
  check(kMaxloc, 1 + kStep, 1 + kStep, -3);
  check(kMaxloc, 1, 1, -3);
  check(kMinloc, -kNan, kNan, -3);
}

}  // namespace
}  // namespace tutti::host
