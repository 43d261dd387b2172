// Most programs wait for the collective that they started last. Unless several threads may call MPI
// at once, that wait needs no table and no call of the host MPI, and its ticket serves again.
#pragma once

#include <mpi.h>

#include <memory>

#include "runtime/mpi/requests/plan.hpp"
#include "runtime/mpi/requests/ticket.hpp"

namespace tutti::mpi {

class Shortcut {
 public:
  // In MPI_Init, and in MPI_Finalize.
  static void open();
  static void close();

  // Stands in for Ticket::issue. `plan` is null for a nonblocking collective.
  static std::shared_ptr<Ticket> issue(std::shared_ptr<const core::Request> work,
                                       MPI_Comm communicator, Plan* plan, MPI_Request plan_handle);
  // Whether it did all that MPI_Wait must.
  static bool wait(MPI_Request* handle, MPI_Status* status);

 private:
  static inline bool is_open = false;
  static inline std::shared_ptr<Ticket> latest;
  // The program's handle for it.
  static inline MPI_Request latest_handle = MPI_REQUEST_NULL;
  static inline Plan* latest_plan = nullptr;
};

}  // namespace tutti::mpi
