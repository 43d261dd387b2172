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

class Ticket;
using Tickets = RequestTable<Ticket>;

class Ticket : public ErrorTarget {
 public:
  Ticket(std::shared_ptr<const core::Request> work, MPI_Comm communicator)
      : ErrorTarget(communicator), work_(std::move(work)) {}

  // For work that has been started. The ticket is in the table until the host frees its request.
  static std::shared_ptr<Ticket> issue(std::shared_ptr<const core::Request> work,
                                       MPI_Comm communicator);
  // Whether the program may hold one.
  static bool any() { return Tickets::size() != idle_tickets.load(std::memory_order_relaxed); }
  static const MPI_Status& empty_status();
  // Whether all are now complete.
  static bool complete_all_that_are_done();

  MPI_Request handle() const { return handle_; }
  const core::Request& work() const { return *work_; }
  bool is_complete() const { return is_complete_; }
  // By a fault of the cards.
  bool has_failed() const { return !is_idle() && work_->fault() != nullptr; }
  // Whether it is now complete. Any other failure of the work ends the job.
  bool complete_if_done();
  void complete();
  // For a caller that reports the failure itself, so that the host MPI need not.
  void complete_as_answered_for() {
    is_answered_for_ = true;
    complete();
  }
  bool is_answered_for() const { return is_answered_for_; }
  // The work goes on by itself.
  void discard();

  // One at a time that is not complete can be kept for other work, if no other thread calls MPI.
  bool is_idle() const { return !work_; }
  void retire();
  void reuse(std::shared_ptr<const core::Request> work, MPI_Comm communicator);

  // While this is not zero, the thread is in one of our Wait or Test routines, which answers for
  // failed tickets itself.
  static inline thread_local uint32_t open_batches = 0;

 private:
  static inline std::atomic<size_t> idle_tickets = 0;

  std::shared_ptr<const core::Request> work_;
  MPI_Request handle_ = MPI_REQUEST_NULL;
  std::atomic<bool> is_complete_ = false;
  std::atomic<bool> is_answered_for_ = false;
};

}  // namespace tutti::mpi
