#include "runtime/mpi/requests/ticket.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <span>

#include "runtime/mpi/card_faults.hpp"
#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/or_abort.hpp"

namespace tutti::mpi {
namespace {

MPI_Status make_empty_status() {
  MPI_Status status = {};
  status.MPI_SOURCE = MPI_ANY_SOURCE;
  status.MPI_TAG = MPI_ANY_TAG;
  status.MPI_ERROR = MPI_SUCCESS;
  require_success(PMPI_Status_set_elements(&status, MPI_BYTE, 0));
  require_success(PMPI_Status_set_cancelled(&status, 0));
  return status;
}

int query(void* state, MPI_Status* status) {
  *status = Ticket::empty_status();
  const auto* ticket = static_cast<Ticket*>(state);
  if (ticket->has_failed() && !ticket->is_answered_for()) {
    status->MPI_ERROR = error_code(*ticket->work().fault());
  }
  return status->MPI_ERROR;
}

int release(void* ticket) {
  Tickets::take(static_cast<Ticket*>(ticket)->handle());
  return MPI_SUCCESS;
}

int cancel(void* /*ticket*/, int /*is_complete*/) {
  return MPI_ERR_REQUEST;
}

#ifdef MPICH

int poll(void* ticket, MPI_Status* /*status*/) {
  static_cast<Ticket*>(ticket)->complete_if_done();
  return MPI_SUCCESS;
}

int wait(int count, void** tickets, double /*timeout*/, MPI_Status* /*status*/) {
  or_abort([&] {
    for (void* state : std::span(tickets, static_cast<size_t>(count))) {
      const auto complete = [&] { return static_cast<Ticket*>(state)->complete_if_done(); };
      if (!complete()) Layer::current()->runtime().wait_until(complete);
    }
  });
  return MPI_SUCCESS;
}

int start_host_request(Ticket* ticket, MPI_Request* handle) {
  return PMPIX_Grequest_start(query, release, cancel, poll, wait, ticket, handle);
}

#else

// Open MPI calls this in every turn of its progress loop, so it seldom looks.
int poll_all() {
  constexpr size_t kTurnsBetweenLooks = 16;
  thread_local size_t turns_left = 0;
  if (!Ticket::any() || turns_left-- > 0) return 0;
  turns_left = kTurnsBetweenLooks + Tickets::size();
  or_abort(Ticket::complete_all_that_are_done);
  return 0;
}

bool hook_into_progress_loop() {
  using Register = int (*)(int (*)());
  const auto add = reinterpret_cast<Register>(dlsym(RTLD_DEFAULT, "opal_progress_register"));
  return add != nullptr && add(poll_all) == 0;
}

int start_host_request(Ticket* ticket, MPI_Request* handle) {
  [[maybe_unused]] static const bool kIsHooked = hook_into_progress_loop();
  return PMPI_Grequest_start(query, release, cancel, ticket, handle);
}

#endif

}  // namespace

const MPI_Status& Ticket::empty_status() {
  static const MPI_Status status = make_empty_status();
  return status;
}

std::shared_ptr<Ticket> Ticket::issue(std::shared_ptr<const core::Request> work,
                                      MPI_Comm communicator) {
  // It is made here, since the host MPI may hold its lock when it asks for it.
  empty_status();
  auto ticket = std::make_shared<Ticket>(std::move(work), communicator);
  require_success(start_host_request(ticket.get(), &ticket->handle_));
  Tickets::add(ticket->handle_, ticket);
  return ticket;
}

bool Ticket::complete_all_that_are_done() {
  std::vector<std::shared_ptr<Ticket>> open = Tickets::all();
  std::erase_if(open, [](const auto& ticket) { return ticket->complete_if_done(); });
  return open.empty();
}

bool Ticket::complete_if_done() {
  return is_complete_ || is_idle() || or_abort([&] {
           if (!work_->done() || (has_failed() && open_batches != 0)) return false;
           // It is made here, since the host MPI may hold its lock when it asks for it.
           if (has_failed()) error_code(*work_->fault());
           complete();
           return true;
         });
}

void Ticket::retire() {
  work_.reset();
  idle_tickets.store(1, std::memory_order_relaxed);
}

void Ticket::reuse(std::shared_ptr<const core::Request> work, MPI_Comm communicator) {
  work_ = std::move(work);
  aim_at(communicator);
  idle_tickets.store(0, std::memory_order_relaxed);
}

void Ticket::discard() {
  if (is_idle()) idle_tickets.store(0, std::memory_order_relaxed);
  complete();
  MPI_Request handle = handle_;
  require_success(PMPI_Request_free(&handle));
}

void Ticket::complete() {
  if (!is_complete_.exchange(true)) require_success(PMPI_Grequest_complete(handle_));
}

}  // namespace tutti::mpi
