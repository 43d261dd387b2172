// Wrong calls with requests, whose errors the program asks to hear of.
#include <array>

#include "tests/end_to_end/requests/trial.hpp"

namespace tutti::test {
namespace {

using enum Routine;

MPI_Comm last_blamed = MPI_COMM_NULL;

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's.
void blame(MPI_Comm* comm, int* /*code*/, ...) {
  last_blamed = *comm;
}

int class_of(int code) {
  int error_class = MPI_SUCCESS;
  MPI_Error_class(code, &error_class);
  return error_class;
}

void expect_error(int code, int error_class, MPI_Comm comm, Where where = Where::current()) {
  expect(class_of(code) == error_class, "another class of error", where);
  expect(last_blamed == comm, "the communicator's handler to be called", where);
  last_blamed = MPI_COMM_NULL;
}

void misuse_requests(MPI_Comm comm) {
  Trial trial(kAllreduce, comm, 10);
  Trial planned(kAlltoall, comm, 10);
  MPI_Request plan = planned.plan();
  MPI_Request request = trial.start();
  MPI_Start(&plan);
  expect_error(MPI_Cancel(&request), MPI_ERR_REQUEST, comm);
  expect_error(MPI_Cancel(&plan), MPI_ERR_REQUEST, comm);
  expect_error(MPI_Start(&plan), MPI_ERR_REQUEST, comm);
  wait_for(plan);
  planned.verify();

  MPI_Comm_free(&comm);
  expect_error(MPI_Cancel(&request), MPI_ERR_REQUEST, MPI_COMM_WORLD);
  wait_for(request);
  trial.verify();
  MPI_Request_free(&plan);
}

void give_wrong_arguments(MPI_Comm comm) {
  int value = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  expect_error(MPI_Ibcast(&value, 1, MPI_INT, size_of(), comm, &request), MPI_ERR_ROOT, comm);
  expect_error(MPI_Ibcast(&value, -1, MPI_INT, 0, comm, &request), MPI_ERR_COUNT, comm);
  expect_error(MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_OP_NULL, comm, &request),
               MPI_ERR_OP, comm);
  expect_error(PERSISTENT(Bcast)(&value, 1, MPI_INT, size_of(), comm, MPI_INFO_NULL, &request),
               MPI_ERR_ROOT, comm);
}

void wait_beside_a_truncated_message(MPI_Comm comm) {
  const std::array<int, 2> message = {};
  int room = 0;
  Trial trial(kAllreduce, comm, 10);
  std::array requests = {trial.start(), MPI_REQUEST_NULL};
  MPI_Irecv(&room, 1, MPI_INT, (rank_in() + size_of() - 1) % size_of(), 0, comm, &requests[1]);
  MPI_Send(message.data(), 2, MPI_INT, (rank_in() + 1) % size_of(), 0, comm);
  std::array<MPI_Status, 2> statuses = {};
  statuses[0].MPI_ERROR = MPI_ERR_OTHER;
  expect(class_of(MPI_Waitall(2, requests.data(), statuses.data())) == MPI_ERR_IN_STATUS &&
             class_of(statuses[1].MPI_ERROR) == MPI_ERR_TRUNCATE,
         "the message's error");
  expect(statuses[0].MPI_ERROR == (requests[0] == MPI_REQUEST_NULL ? MPI_SUCCESS : MPI_ERR_PENDING),
         "no error for the collective");
  wait_for(requests[0]);
  trial.verify();
}

// It still runs, as the blocking call behind it shows.
void free_an_active_request() {
  Trial trial(kAllreduce, MPI_COMM_WORLD, 1000);
  MPI_Request request = MPI_REQUEST_NULL;
  const auto start = [&] {
    request = trial.start();
    expect(MPI_Request_free(&request) == MPI_SUCCESS && request == MPI_REQUEST_NULL, "it to go");
  };
  hold_others_during(start);
  if (rank_in() != 0) start();
  MPI_Barrier(MPI_COMM_WORLD);
  trial.verify();
}

const Scenario kMisuses("misuses", [] {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(blame, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  misuse_requests(duplicate());
  give_wrong_arguments(duplicate());
  wait_beside_a_truncated_message(duplicate());
  free_an_active_request();
});

}  // namespace
}  // namespace tutti::test
