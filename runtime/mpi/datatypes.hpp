// Questions about a datatype that is not null.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace tutti::mpi {

// Without its gaps.
size_t type_bytes(MPI_Datatype datatype);
// From one element to the next, which a resized type can make negative.
std::ptrdiff_t type_extent(MPI_Datatype datatype);
int combiner_of(MPI_Datatype datatype);

struct TypeLayout {
  size_t bytes = 0;
  std::ptrdiff_t extent = 0;
  // Where an element's bytes start, if they are known to be one run, in order.
  std::optional<std::ptrdiff_t> run_offset;

  bool is_run(int64_t count) const {
    return run_offset && (count == 1 || extent == static_cast<std::ptrdiff_t>(bytes));
  }
};

TypeLayout layout_of(MPI_Datatype datatype);

}  // namespace tutti::mpi
