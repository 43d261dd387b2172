// Highway compiles this file once for each instruction set. Only its headers are used: loading its
// library calibrates a timer for milliseconds, which every rank would pay.
#include "runtime/fold/elements.hpp"
#include "runtime/fold/kernels.hpp"

// Long folds wait for memory, so wider vectors would gain little.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLE_BMI2_FMA
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/fold/vector_kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle)

#include "runtime/fold/vector_operations.hpp"

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
HWY_BEFORE_NAMESPACE();
namespace tutti::host::HWY_NAMESPACE {
namespace {

using enum hls::Operation;
using enum Seek;

constexpr size_t kVectorBytes = MaxLanes(ScalableTag<uint8_t>());

// `Scalar` is the operation's definition, and takes what is left over.
template <class Lane, class Operation, auto Scalar>
void by_lanes(const void* context, const std::byte* left, const std::byte* right, std::byte* result,
              size_t bytes) {
  const ScalableTag<Lane> lanes;
  size_t done = 0;
#pragma GCC unroll 2
  for (; done + kVectorBytes <= bytes; done += kVectorBytes) {
    const auto a = LoadU(lanes, reinterpret_cast<const Lane*>(left + done));
    const auto b = LoadU(lanes, reinterpret_cast<const Lane*>(right + done));
    StoreU(Operation::apply(a, b), lanes, reinterpret_cast<Lane*>(result + done));
  }
  elements::each<Scalar>(context, left + done, right + done, result + done, bytes - done);
}

template <class Operation, auto Scalar>
void by_pairs(const void* context, const std::byte* left, const std::byte* right, std::byte* result,
              size_t bytes) {
  using Lane = typename Operation::Lane;
  constexpr size_t kStep = 2 * kVectorBytes;
  const ScalableTag<Lane> lanes;
  size_t done = 0;
  for (; done + kStep <= bytes; done += kStep) {
    VectorOf<Lane> a, b, c, d;
    LoadInterleaved2(lanes, reinterpret_cast<const Lane*>(left + done), a, b);
    LoadInterleaved2(lanes, reinterpret_cast<const Lane*>(right + done), c, d);
    if (Operation::apply(a, b, c, d)) {
      StoreInterleaved2(a, b, lanes, reinterpret_cast<Lane*>(result + done));
    } else {
      elements::each<Scalar>(context, left + done, right + done, result + done, kStep);
    }
  }
  elements::each<Scalar>(context, left + done, right + done, result + done, bytes - done);
}

template <class Value, class Index = int32_t>
void add_locating(TypeKernels& kernels) {
  using elements::locate;
  kernels[kMinloc] = by_pairs<Locate<kLeast, Value, Index>, locate<kLeast, Value, Index>>;
  kernels[kMaxloc] = by_pairs<Locate<kGreatest, Value, Index>, locate<kGreatest, Value, Index>>;
}

template <class T>
void add_arithmetic(TypeKernels& kernels) {
  kernels[kSum] = by_lanes<LaneOf<T>, Arithmetic<T, false>, elements::sum<T>>;
  kernels.product = by_lanes<LaneOf<T>, Arithmetic<T, true>, elements::product<T>>;
}

template <class T>
void add_type(TypeKernels& kernels) {
  using Lane = LaneOf<T>;
  add_locating<T>(kernels);
  kernels[kMin] = by_lanes<Lane, Extreme<T, Lane, kLeast>, elements::extreme<kLeast, T>>;
  kernels[kMax] = by_lanes<Lane, Extreme<T, Lane, kGreatest>, elements::extreme<kGreatest, T>>;
  if constexpr (std::is_integral_v<T>) {
    using Word = std::make_unsigned_t<T>;
    add_arithmetic<Word>(kernels);
    kernels[kBand] = by_lanes<Lane, Bits<kBand>, elements::bit_and<Word>>;
    kernels[kBor] = by_lanes<Lane, Bits<kBor>, elements::bit_or<Word>>;
    kernels[kBxor] = by_lanes<Lane, Bits<kBxor>, elements::bit_xor<Word>>;
    kernels[kLand] = by_lanes<Lane, Bits<kLand>, elements::logical_and<Word>>;
    kernels[kLor] = by_lanes<Lane, Bits<kLor>, elements::logical_or<Word>>;
    kernels[kLxor] = by_lanes<Lane, Bits<kLxor>, elements::logical_xor<Word>>;
  } else if constexpr (std::is_floating_point_v<T>) {
    add_arithmetic<T>(kernels);
    kernels.complex_product = by_pairs<ComplexProduct<T>, elements::complex_product<T>>;
  } else if constexpr (std::is_same_v<T, Bfloat16> || HWY_TARGET == HWY_AVX2) {
    // Without the CPU's help, Highway's conversion of a half neither rounds nor knows infinity.
    add_arithmetic<T>(kernels);
  }
}

Kernels vector_kernels() {
  using enum hls::ElementType;
  Kernels kernels = scalar_kernels();
  add_type<int8_t>(kernels[kI8]);
  add_type<int16_t>(kernels[kI16]);
  add_type<int32_t>(kernels[kI32]);
  add_type<int64_t>(kernels[kI64]);
  add_type<uint8_t>(kernels[kU8]);
  add_type<uint16_t>(kernels[kU16]);
  add_type<uint32_t>(kernels[kU32]);
  add_type<uint64_t>(kernels[kU64]);
  add_type<Half>(kernels[kF16]);
  add_type<Bfloat16>(kernels[kBF16]);
  add_type<float>(kernels[kF32]);
  add_type<double>(kernels[kF64]);
  add_locating<float, float>(kernels[kF32Pair]);
  add_locating<double, double>(kernels[kF64Pair]);
  return kernels;
}

}  // namespace
}  // namespace tutti::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace tutti::host {

std::vector<InstructionSet> supported_instruction_sets() {
  std::vector<InstructionSet> sets;
#if HWY_TARGETS & HWY_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("f16c")) {
    sets.push_back({"AVX2", N_AVX2::vector_kernels()});
  }
#endif
#if HWY_TARGETS & HWY_SSE4
  if (__builtin_cpu_supports("sse4.2")) sets.push_back({"SSE4", N_SSE4::vector_kernels()});
#endif
  sets.push_back({"scalar", scalar_kernels()});
  return sets;
}

}  // namespace tutti::host
#endif
