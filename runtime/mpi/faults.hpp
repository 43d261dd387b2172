// What can be wrong with a call. Tutti raises these itself: the host MPIs overlook some, each its
// own, and a member that handed such a call over would wait for the others for ever.
#pragma once

#include <mpi.h>

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {

struct Fault {
  int error_class;
  const char* text;
};

namespace faults {

// The standard leaves the class open, so it is the one that the host MPI mostly uses.
constexpr int kBufferClass = kHostIsOpenMpi ? MPI_ERR_ARG : MPI_ERR_BUFFER;

inline constexpr Fault kRoot{MPI_ERR_ROOT, "the root is not a rank of the communicator"};
inline constexpr Fault kOperation{MPI_ERR_OP, "the operation is null"};
inline constexpr Fault kCount{MPI_ERR_COUNT, "a count is negative, or too large for any memory"};
inline constexpr Fault kDatatype{MPI_ERR_TYPE, "a datatype is null, invalid or not committed"};
inline constexpr Fault kNullList{MPI_ERR_ARG, "a list of counts, displacements or types is null"};
inline constexpr Fault kNullBuffer{MPI_ERR_BUFFER, "a buffer is null"};
inline constexpr Fault kInPlace{kBufferClass, "MPI_IN_PLACE is not allowed for that buffer"};
inline constexpr Fault kAliased{kBufferClass, "the buffers overlap; use MPI_IN_PLACE"};
inline constexpr Fault kAllreduceInPlace{MPI_ERR_BUFFER, kInPlace.text};
inline constexpr Fault kAllreduceAliased{MPI_ERR_BUFFER, kAliased.text};
inline constexpr Fault kLongOwnBlock{MPI_ERR_TRUNCATE,
                                     "this rank sends itself more than it expects"};
inline constexpr Fault kShortOwnBlock{MPI_ERR_TRUNCATE,
                                      "this rank sends itself less than it expects"};

}  // namespace faults
}  // namespace tutti::mpi
