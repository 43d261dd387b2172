#pragma once

#include <optional>

#include "runtime/mpi/arguments.hpp"

namespace tutti::mpi {

// No status is negative.
constexpr int kLeftToHost = -1;

// A plain integer comes back in a register, where GCC would stall on building an optional one.
int offloaded_status(const Arguments& arguments);

// Counts a blocking collective and runs it. Gives its status, for which the error handler has been
// called if it is not MPI_SUCCESS; or nothing, if the host MPI is to run the call.
inline std::optional<int> offloaded(const Arguments& arguments) {
  const int status = offloaded_status(arguments);
  if (status == kLeftToHost) return std::nullopt;
  return status;
}

}  // namespace tutti::mpi
