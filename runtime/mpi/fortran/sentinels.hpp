// In Fortran, MPI_IN_PLACE and its like are variables, which are recognised by their addresses.
#pragma once

#include <cstdint>

namespace tutti::mpi::fortran {

enum class Sentinel : uint8_t { kNone, kInPlace, kBottom, kIgnoredStatus, kUnweighted, kNoWeights };

Sentinel sentinel_at(const void* address);

}  // namespace tutti::mpi::fortran
