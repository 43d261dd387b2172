// Copies of many short runs, which a call of memcpy for each would make several times slower.
#pragma once

#include <cstddef>
#include <cstring>

namespace tutti::mpi {

// The first and the last Bytes of a run, which may overlap.
template <size_t Bytes>
void copy_ends(std::byte* to, const std::byte* from, size_t bytes) {
  std::memcpy(to, from, Bytes);
  std::memcpy(to + bytes - Bytes, from + bytes - Bytes, Bytes);
}

// Of at least one byte.
inline void copy_run(std::byte* to, const std::byte* from, size_t bytes) {
  if (bytes > 32) {
    std::memcpy(to, from, bytes);
  } else if (bytes >= 16) {
    copy_ends<16>(to, from, bytes);
  } else if (bytes >= 8) {
    copy_ends<8>(to, from, bytes);
  } else if (bytes >= 4) {
    copy_ends<4>(to, from, bytes);
  } else if (bytes >= 2) {
    copy_ends<2>(to, from, bytes);
  } else {
    *to = *from;
  }
}

struct Strides {
  std::ptrdiff_t to;
  std::ptrdiff_t from;
};

// `runs` runs of `bytes` each.
void copy_strided(std::byte* to, const std::byte* from, size_t bytes, size_t runs, Strides strides);
// That, or its like for memory that the processor cannot reach.
using StridedCopy = decltype(&copy_strided);

}  // namespace tutti::mpi
