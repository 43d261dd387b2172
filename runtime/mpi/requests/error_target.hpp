#pragma once

#include <mpi.h>

#include <atomic>

namespace tutti::mpi {

// The communicator whose handler hears of a request's misuse.
class ErrorTarget {
 public:
  explicit ErrorTarget(MPI_Comm communicator) : communicator_(communicator) {}

  MPI_Comm communicator() const { return communicator_; }
  void aim_at(MPI_Comm communicator) {
    communicator_.store(communicator, std::memory_order_relaxed);
  }
  // A request may outlive its communicator.
  void forget(MPI_Comm freed) { communicator_.compare_exchange_strong(freed, MPI_COMM_WORLD); }

  int refuse_request() const {
    PMPI_Comm_call_errhandler(communicator_, MPI_ERR_REQUEST);
    return MPI_ERR_REQUEST;
  }

 private:
  std::atomic<MPI_Comm> communicator_;
};

}  // namespace tutti::mpi
