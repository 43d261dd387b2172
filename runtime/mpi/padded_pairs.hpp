// A copy of a vector of value-and-index pairs that have padding, such as MPI_DOUBLE_INT. The
// runtime moves whole elements, but the padding in the program's buffers is the program's own, and
// that of the last pair may not exist.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <vector>

namespace tutti::mpi {

class PaddedPairs {
 public:
  // The datatype is predefined.
  static bool applies_to(MPI_Datatype datatype);

  PaddedPairs(const void* source, size_t count, MPI_Datatype datatype);

  std::byte* data() { return copy_.data(); }
  // From the start of the copy.
  void copy_out(void* destination, size_t count) const;

 private:
  void copy_fields(std::byte* to, const std::byte* from, size_t count) const;

  size_t extent_;
  size_t value_bytes_;
  size_t index_offset_ = 0;
  std::vector<std::byte> copy_;
};

}  // namespace tutti::mpi
