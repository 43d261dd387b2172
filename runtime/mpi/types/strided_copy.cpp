#include "runtime/mpi/types/strided_copy.hpp"

namespace tutti::mpi {
namespace {

// The compiler makes one loop of this for each size that it is called with.
[[gnu::always_inline]] inline void copy_each(std::byte* to, const std::byte* from, size_t bytes,
                                             size_t runs, Strides strides) {
  const auto count = static_cast<std::ptrdiff_t>(runs);
#pragma GCC unroll 4
  for (std::ptrdiff_t run = 0; run < count; ++run) {
    if (__builtin_constant_p(bytes) != 0) {
      std::memcpy(to + run * strides.to, from + run * strides.from, bytes);
    } else {
      copy_run(to + run * strides.to, from + run * strides.from, bytes);
    }
  }
}

}  // namespace

void copy_strided(std::byte* to, const std::byte* from, size_t bytes, size_t runs,
                  Strides strides) {
  switch (bytes) {
    case 1: return copy_each(to, from, 1, runs, strides);
    case 2: return copy_each(to, from, 2, runs, strides);
    case 4: return copy_each(to, from, 4, runs, strides);
    case 8: return copy_each(to, from, 8, runs, strides);
    case 12: return copy_each(to, from, 12, runs, strides);
    case 16: return copy_each(to, from, 16, runs, strides);
    case 24: return copy_each(to, from, 24, runs, strides);
    case 32: return copy_each(to, from, 32, runs, strides);
    case 64: return copy_each(to, from, 64, runs, strides);
    default: return copy_each(to, from, bytes, runs, strides);
  }
}

}  // namespace tutti::mpi
