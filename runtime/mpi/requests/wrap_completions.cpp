// The MPI routines that wait for requests, or test them.
#include <vector>

#include "runtime/mpi/requests/batch.hpp"
#include "runtime/mpi/requests/shortcut.hpp"

namespace tutti::mpi {
namespace {

// Not inlined, so that a wrapper with nothing to do needs no stack frame.
template <class Test>
[[gnu::noinline]] int test_batch(MPI_Request* handles, int count, Test host_test) {
  return or_abort([&] { return Batch(handles_at(handles, count)).test(host_test); });
}

template <class Wait, class Test>
[[gnu::noinline]] int wait_for_batch(MPI_Request* handles, int count, Wait host_wait,
                                     Test host_test) {
  return or_abort([&] { return Batch(handles_at(handles, count)).wait(host_wait, host_test); });
}

template <class Test>
int test(MPI_Request* handles, int count, Test host_test) {
  return Batch::may_matter() ? test_batch(handles, count, host_test) : host_test();
}

template <class Wait, class Test>
int wait(MPI_Request* handles, int count, Wait host_wait, Test host_test) {
  return Batch::may_matter() ? wait_for_batch(handles, count, host_wait, host_test) : host_wait();
}

// For handles that may not be written, even for a while.
template <class Look>
int look(const MPI_Request* handles, int count, Look host_look) {
  if (!Batch::may_matter() || handles == nullptr || count <= 0) return host_look(handles);
  return or_abort([&] {
    std::vector<MPI_Request> copy(handles, handles + count);
    return Batch(copy).test([&] { return host_look(copy.data()); });
  });
}

// MPICH 4.0's own fails on a persistent collective that it runs itself, though its wait does not.
int test_all(int count, MPI_Request* handles, int* flag, MPI_Status* statuses) {
  if (!kHostWaitsForIdlePlans || !Plans::any() || handles == nullptr || flag == nullptr) {
    return PMPI_Testall(count, handles, flag, statuses);
  }
  *flag = 1;
  for (MPI_Request handle : handles_at(handles, count)) {
    const int status = PMPI_Request_get_status(handle, flag, MPI_STATUS_IGNORE);
    if (status != MPI_SUCCESS || *flag == 0) return status;
  }
  return PMPI_Waitall(count, handles, statuses);
}

}  // namespace
}  // namespace tutti::mpi

namespace mpi = tutti::mpi;

extern "C" {

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  if (mpi::Ticket::any() && mpi::Shortcut::wait(request, status)) return MPI_SUCCESS;
  return mpi::wait(
      request, 1, [=] { return PMPI_Wait(request, status); },
      [=](int& ends) { return PMPI_Test(request, &ends, status); });
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
  return mpi::wait(
      requests, count, [=] { return PMPI_Waitall(count, requests, statuses); },
      [=](int& ends) { return mpi::test_all(count, requests, &ends, statuses); });
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  return mpi::wait(
      requests, count, [=] { return PMPI_Waitany(count, requests, index, status); },
      [=](int& ends) { return PMPI_Testany(count, requests, index, &ends, status); });
}

int MPI_Waitsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  return mpi::wait(
      requests, count, [=] { return PMPI_Waitsome(count, requests, done, indices, statuses); },
      [=](int& ends) {
        const int result = PMPI_Testsome(count, requests, done, indices, statuses);
        ends = result == MPI_SUCCESS && *done != 0 ? 1 : 0;
        return result;
      });
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  return mpi::test(request, 1, [=] { return PMPI_Test(request, flag, status); });
}

int MPI_Testall(int count, MPI_Request requests[], int* flag, MPI_Status statuses[]) {
  return mpi::test(requests, count, [=] { return mpi::test_all(count, requests, flag, statuses); });
}

int MPI_Testany(int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status) {
  return mpi::test(requests, count,
                   [=] { return PMPI_Testany(count, requests, index, flag, status); });
}

int MPI_Testsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  return mpi::test(requests, count,
                   [=] { return PMPI_Testsome(count, requests, done, indices, statuses); });
}

int MPI_Request_get_status(MPI_Request request, int* flag, MPI_Status* status) {
  return mpi::look(&request, 1, [=](const MPI_Request* handle) {
    return PMPI_Request_get_status(*handle, flag, status);
  });
}

}  // extern "C"

#if MPI_VERSION * 100 + MPI_SUBVERSION >= 401

// Host MPIs differ in whether these arrays are const.
template <class Array, class... Rest>
Array second_parameter_of(int (*)(int, Array, Rest...));
using Handles = decltype(second_parameter_of(PMPI_Request_get_status_all));

extern "C" {

int MPI_Request_get_status_all(int count, Handles requests, int* flag, MPI_Status statuses[]) {
  return mpi::look(requests, count, [=](const MPI_Request* handles) {
    return PMPI_Request_get_status_all(count, const_cast<Handles>(handles), flag, statuses);
  });
}

int MPI_Request_get_status_any(int count, Handles requests, int* index, int* flag,
                               MPI_Status* status) {
  return mpi::look(requests, count, [=](const MPI_Request* handles) {
    return PMPI_Request_get_status_any(count, const_cast<Handles>(handles), index, flag, status);
  });
}

int MPI_Request_get_status_some(int count, Handles requests, int* done, int indices[],
                                MPI_Status statuses[]) {
  return mpi::look(requests, count, [=](const MPI_Request* handles) {
    return PMPI_Request_get_status_some(count, const_cast<Handles>(handles), done, indices,
                                        statuses);
  });
}

}  // extern "C"

#endif
