// The requests of one Wait or Test call. Tutti only completes its tickets: the host MPI's routine
// then finds statuses, indices and errors, as for any request.
#pragma once

#include <mpi.h>

#include <functional>
#include <span>

#include "runtime/mpi/check/checker.hpp"
#include "runtime/mpi/or_abort.hpp"
#include "runtime/mpi/requests/casualties.hpp"
#include "runtime/mpi/requests/plan.hpp"
#include "runtime/mpi/requests/ticket.hpp"

namespace tutti::mpi {

// Empty for arguments that the host MPI will refuse.
inline std::span<MPI_Request> handles_at(MPI_Request* handles, int count) {
  return {handles, handles == nullptr || count < 0 ? 0 : static_cast<size_t>(count)};
}

class Batch {
 public:
  // If not, the host MPI's routine is all there is to do.
  static bool may_matter() {
    return Ticket::any() || Checker::current() != nullptr ||
           (kHostWaitsForIdlePlans && Plans::any());
  }

  // For as long as it lasts, each active plan's ticket takes the plan's place among the handles.
  explicit Batch(std::span<MPI_Request> handles);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch();

  // Returns the status of `host_test()`.
  template <class Test>
  int test(const Test& host_test) {
    if (!settle()) advance();
    return has_failed() ? MPI_ERR_IN_STATUS : host_test();
  }

  // `host_test(ends)` sets its flag where `host_wait()` would return.
  template <class Wait, class Test>
  int wait(const Wait& host_wait, const Test& host_test) {
    if (settle()) return has_failed() ? MPI_ERR_IN_STATUS : host_wait();
    int status = MPI_SUCCESS;
    int ends = 0;
    const auto may_return = [&] {
      if (settle()) return true;
      // A turn of the host MPI takes time, and it may yield the processor.
      if (may_end_early_) status = host_test(ends);
      return status != MPI_SUCCESS || ends != 0;
    };
    Layer::current()->runtime().wait_until(std::cref(may_return));
    if (has_failed()) return MPI_ERR_IN_STATUS;
    return status != MPI_SUCCESS || ends != 0 ? status : host_wait();
  }

  // If so, test() or wait() has not finished the call, and answer() does.
  bool has_failed() const { return !failed_.empty(); }
  Casualty answer(const Answers& answers) { return answer_with_fault(handles_, failed_, answers); }

 private:
  struct StandIn {
    size_t index;
    std::shared_ptr<Plan> plan;
    MPI_Request plan_handle;
  };

  // Completes the tickets that are done. Whether one has failed, or the host MPI can do the rest.
  bool settle();
  void advance();

  std::span<MPI_Request> handles_;
  std::vector<StandIn> stand_ins_;
  Tickets::Found open_;
  Tickets::Found failed_;
  // Whether the host MPI might end the wait before another ticket is done.
  bool may_end_early_ = false;
};

}  // namespace tutti::mpi
