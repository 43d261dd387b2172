#pragma once

#include <optional>

#include "runtime/mpi/arguments.hpp"

namespace tutti::mpi {

// Counts a blocking collective and runs it. Gives its status, for which the error handler has been
// called if it is not MPI_SUCCESS; or nothing, if the host MPI is to run the call.
std::optional<int> offloaded(const Arguments& arguments);

}  // namespace tutti::mpi
