#include "runtime/mpi/requests/shortcut.hpp"

#include <utility>

#include "runtime/mpi/check/checker.hpp"
#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/or_abort.hpp"

namespace tutti::mpi {

void Shortcut::open() {
  int level = MPI_THREAD_MULTIPLE;
  require_success(PMPI_Query_thread(&level));
  is_open = level != MPI_THREAD_MULTIPLE && Checker::current() == nullptr;
}

void Shortcut::close() {
  is_open = false;
  if (latest && latest->is_idle()) latest->discard();
  latest.reset();
}

std::shared_ptr<Ticket> Shortcut::issue(std::shared_ptr<const core::Request> work,
                                        MPI_Comm communicator, Plan* plan,
                                        MPI_Request plan_handle) {
  if (!is_open) return Ticket::issue(std::move(work), communicator);
  if (latest && latest->is_idle()) {
    latest->reuse(std::move(work), communicator);
  } else {
    latest = Ticket::issue(std::move(work), communicator);
  }
  latest_plan = plan;
  latest_handle = plan != nullptr ? plan_handle : latest->handle();
  return latest;
}

bool Shortcut::wait(MPI_Request* handle, MPI_Status* status) {
  // A ticket is complete before its handle, or its plan, can be freed.
  if (!latest || handle == nullptr || *handle != latest_handle || latest->is_idle() ||
      latest->is_complete() || (status == nullptr && status != MPI_STATUS_IGNORE)) {
    return false;
  }
  // The host MPI may call the program back meanwhile, and that may start another.
  Ticket* const ticket = latest.get();
  or_abort([&] {
    const auto is_done = [ticket] { return ticket->work().done(); };
    if (!is_done()) Layer::current()->runtime().wait_until(is_done);
  });
  if (ticket != latest.get() || ticket->is_complete() || ticket->has_failed()) return false;

  ticket->retire();
  if (latest_plan != nullptr) {
    latest_plan->deactivate();
  } else {
    *handle = MPI_REQUEST_NULL;
  }
  if (status != MPI_STATUS_IGNORE) {
    const int untouched = status->MPI_ERROR;
    *status = Ticket::empty_status();
    status->MPI_ERROR = untouched;
  }
  return true;
}

}  // namespace tutti::mpi
