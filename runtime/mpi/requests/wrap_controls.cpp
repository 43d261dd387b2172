// The MPI routines that start, cancel and free requests.
#include "runtime/mpi/requests/batch.hpp"

namespace tutti::mpi {
namespace {

template <class Entry>
std::shared_ptr<Entry> entry_at(MPI_Request* handle) {
  auto found = RequestTable<Entry>::find(handles_at(handle, 1));
  return found.empty() ? nullptr : std::move(found.front().second);
}

int start_all(std::span<MPI_Request> handles, const Plans::Found& plans) {
  auto plan = plans.begin();
  for (size_t index = 0; index < handles.size(); ++index) {
    const bool is_plan = plan != plans.end() && plan->first == index;
    const int status =
        is_plan ? (plan++)->second->start(&handles[index]) : PMPI_Start(&handles[index]);
    if (status != MPI_SUCCESS) return status;
  }
  return MPI_SUCCESS;
}

template <class Start>
int start(MPI_Request* handles, int count, Start host_start) {
  if (!Plans::any()) return host_start();
  return or_abort([&] {
    const Plans::Found plans = Plans::find(handles_at(handles, count));
    return plans.empty() ? host_start() : start_all(handles_at(handles, count), plans);
  });
}

int cancel(MPI_Request* handle) {
  if (const auto ticket = entry_at<Ticket>(handle)) return ticket->refuse_request();
  if (const auto plan = entry_at<Plan>(handle)) return plan->refuse_request();
  return PMPI_Cancel(handle);
}

// The standard forbids freeing an active collective, but MPICH allows it. It runs to its end.
int free_request(MPI_Request* handle) {
  if (const auto ticket = entry_at<Ticket>(handle)) {
    ticket->discard();
    *handle = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
  }
  const auto plan = entry_at<Plan>(handle);
  if (!plan) return PMPI_Request_free(handle);
  // Once it is freed, another thread may be given the same handle.
  Plans::take(*handle);
  if (plan->ticket()) plan->ticket()->discard();
  const int status = PMPI_Request_free(handle);
  if (status != MPI_SUCCESS) Plans::add(*handle, plan);
  return status;
}

}  // namespace
}  // namespace tutti::mpi

namespace mpi = tutti::mpi;

extern "C" {

int MPI_Start(MPI_Request* request) {
  return mpi::start(request, 1, [=] { return PMPI_Start(request); });
}

int MPI_Startall(int count, MPI_Request requests[]) {
  return mpi::start(requests, count, [=] { return PMPI_Startall(count, requests); });
}

int MPI_Cancel(MPI_Request* request) {
  return mpi::or_abort([=] { return mpi::cancel(request); });
}

int MPI_Request_free(MPI_Request* request) {
  return mpi::or_abort([=] { return mpi::free_request(request); });
}

}  // extern "C"
