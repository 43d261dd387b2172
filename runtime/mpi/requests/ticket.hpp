// The host MPI's generalized request that stands for a started collective. The runtime's thread may
// not call MPI, so a ticket is completed from inside the program's calls: by our wrappers, or by a
// hook in the host MPI for a library that waits through PMPI_. Thread-safe.
#pragma once

#include <mpi.h>

#include <atomic>
#include <memory>
#include <utility>

#include "runtime/core/request.hpp"
#include "runtime/mpi/requests/error_target.hpp"
#include "runtime/mpi/requests/request_table.hpp"

namespace tutti::mpi {

class Ticket : public ErrorTarget {
 public:
  Ticket(std::shared_ptr<const core::Request> work, MPI_Comm communicator)
      : ErrorTarget(communicator), work_(std::move(work)) {}

  // For work that has been started. The ticket is in the table until the host frees its request.
  static std::shared_ptr<Ticket> issue(std::shared_ptr<const core::Request> work,
                                       MPI_Comm communicator);
  // Whether all are now complete.
  static bool complete_all_that_are_done();

  MPI_Request handle() const { return handle_; }
  // Whether it is now complete. Ends the job if the work has failed.
  bool complete_if_done();
  // The work goes on by itself.
  void discard();

 private:
  void complete();

  std::shared_ptr<const core::Request> work_;
  MPI_Request handle_ = MPI_REQUEST_NULL;
  std::atomic<bool> is_complete_ = false;
};

using Tickets = RequestTable<Ticket>;

}  // namespace tutti::mpi
