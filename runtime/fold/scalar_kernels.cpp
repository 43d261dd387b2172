#include "runtime/fold/elements.hpp"
#include "runtime/fold/kernels.hpp"

namespace tutti::host {
namespace {

using namespace elements;
using enum hls::Operation;
using enum Seek;

template <class Value, class Index = int32_t>
constexpr TypeKernels locating() {
  TypeKernels kernels;
  kernels[kMinloc] = each<locate<kLeast, Value, Index>>;
  kernels[kMaxloc] = each<locate<kGreatest, Value, Index>>;
  return kernels;
}

template <class T>
constexpr TypeKernels kernels_of() {
  TypeKernels kernels = locating<T>();
  kernels[kMin] = each<extreme<kLeast, T>>;
  kernels[kMax] = each<extreme<kGreatest, T>>;
  if constexpr (std::is_integral_v<T>) {
    using Bits = std::make_unsigned_t<T>;
    kernels[kSum] = each<sum<Bits>>;
    kernels[kBand] = each<bit_and<Bits>>;
    kernels[kBor] = each<bit_or<Bits>>;
    kernels[kBxor] = each<bit_xor<Bits>>;
    kernels[kLand] = each<logical_and<Bits>>;
    kernels[kLor] = each<logical_or<Bits>>;
    kernels[kLxor] = each<logical_xor<Bits>>;
    kernels.product = each<product<Bits>>;
  } else {
    kernels[kSum] = each<sum<T>>;
    kernels.product = each<product<T>>;
    kernels.complex_product = each<complex_product<T>>;
  }
  return kernels;
}

constexpr Kernels kKernels = [] {
  using enum hls::ElementType;
  Kernels kernels;
  kernels[kI8] = kernels_of<int8_t>();
  kernels[kI16] = kernels_of<int16_t>();
  kernels[kI32] = kernels_of<int32_t>();
  kernels[kI64] = kernels_of<int64_t>();
  kernels[kU8] = kernels_of<uint8_t>();
  kernels[kU16] = kernels_of<uint16_t>();
  kernels[kU32] = kernels_of<uint32_t>();
  kernels[kU64] = kernels_of<uint64_t>();
  kernels[kF16] = kernels_of<Half>();
  kernels[kBF16] = kernels_of<Bfloat16>();
  kernels[kF32] = kernels_of<float>();
  kernels[kF64] = kernels_of<double>();
  kernels[kF32Pair] = locating<float, float>();
  kernels[kF64Pair] = locating<double, double>();
  return kernels;
}();

}  // namespace

const Kernels& scalar_kernels() {
  return kKernels;
}

}  // namespace tutti::host
