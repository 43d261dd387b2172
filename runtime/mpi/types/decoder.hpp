#pragma once

#include <mpi.h>

#include <memory>

#include "runtime/mpi/types/datatype.hpp"

namespace tutti::mpi {

// The handle is valid, and need not be committed. Leaves out the reductions.
std::shared_ptr<Datatype> decode_datatype(MPI_Datatype handle);

}  // namespace tutti::mpi
