// Questions about a datatype that is not null.
#pragma once

#include <mpi.h>

#include <cstddef>

namespace tutti::mpi {

// Without its gaps.
size_t type_bytes(MPI_Datatype datatype);
// From one element to the next, which a resized type can make negative.
std::ptrdiff_t type_extent(MPI_Datatype datatype);
int combiner_of(MPI_Datatype datatype);

// Whether any count of it is known to be one run of bytes, in order, from the buffer's address.
bool is_dense(MPI_Datatype datatype);

}  // namespace tutti::mpi
