// What the wrappers of nonblocking and persistent collectives call.
#pragma once

#include <mpi.h>

#include <optional>

#include "runtime/mpi/arguments.hpp"

namespace tutti::mpi {

// Counts a nonblocking collective and starts it. Nothing if the host MPI is to run it.
std::optional<int> started(const Arguments& arguments, MPI_Request* request);

// After the host MPI's own routine has made a persistent collective, or failed to. Returns its
// status. The host's request stays the program's handle, so PMPI_Start still works on it.
int planned(const Arguments& arguments, int host_status, MPI_Request* request);

}  // namespace tutti::mpi
