// Jobs whose cards fail, or whose ranks are slow. Each rank prints the error that it gets.
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <string>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

void print_error(int code) {
  expect(code != MPI_SUCCESS, "an error");
  std::array<char, MPI_MAX_ERROR_STRING> text = {};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  std::printf("%d: %s\n", rank_in(), text.data());
  std::fflush(stdout);
}

// Even those that would not wait for the card, or not use it.
void expect_later_calls_to_fail(int code) {
  int value = 1;
  expect(MPI_Bcast(&value, 1, MPI_INT, rank_in(), MPI_COMM_WORLD) == code, "a root to fail");
  expect(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_PROD, MPI_COMM_WORLD) == code,
         "a product to fail");
}

int sum_until_error() {
  constexpr int kCount = 2000;
  const int ranks = size_of();
  for (int round = 0; round < 100'000; ++round) {
    std::vector<int> values(kCount);
    for (int index = 0; index < kCount; ++index) values[index] = index + round + rank_in();
    const int code =
        MPI_Allreduce(MPI_IN_PLACE, values.data(), kCount, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (code != MPI_SUCCESS) return code;
    for (int index = 0; index < kCount; ++index) {
      expect(values[index] == ranks * (index + round) + ranks * (ranks - 1) / 2, "the right sum");
    }
  }
  return MPI_SUCCESS;
}

const Scenario kUntilFault("until_fault", [] {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const int code = sum_until_error();
  print_error(code);
  expect_later_calls_to_fail(code);
});

const Scenario kUntilFatalFault("until_fatal_fault", [] {
  sum_until_error();
  expect(false, "the job to end");
});

// Rank 0 makes its call only once all the others have had their errors.
void fail_without_first_rank(MPI_Comm comm) {
  for (int other = 1; rank_in() == 0 && other < size_of(); ++other) {
    MPI_Recv(nullptr, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  const int code = MPI_Barrier(comm);
  print_error(code);
  if (rank_in() != 0) MPI_Send(nullptr, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  expect_later_calls_to_fail(code);
}

// Every rank has finished its first call before any makes its second.
void make_first_call() {
  expect(MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS, "the first call to succeed");
  PMPI_Barrier(MPI_COMM_WORLD);
}

const Scenario kFaultWhileWaiting("fault_while_waiting", [] {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  make_first_call();
  fail_without_first_rank(MPI_COMM_WORLD);
});

const Scenario kFaultWhileForming("fault_while_forming", [] {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm comm = duplicate();
  make_first_call();
  fail_without_first_rank(comm);
  MPI_Comm_free(&comm);
});

std::vector<int> handled_codes;

// NOLINTNEXTLINE(cert-dcl50-cpp, readability-non-const-parameter): MPI gives the signature.
void record_error(MPI_Comm* /*comm*/, int* code, ...) {
  handled_codes.push_back(*code);
}

// The first request is a receive that never ends, and the second a collective that fails.
struct Requests {
  int wait_with(size_t routine) {
    MPI_Request* both = handles.data();
    int flag = 0;
    switch (routine) {
      case 0: index = 1; return MPI_Wait(&both[1], MPI_STATUS_IGNORE);
      case 1: index = 1; return MPI_Test(&both[1], &flag, MPI_STATUS_IGNORE);
      case 2: return MPI_Waitany(2, both, &index, MPI_STATUS_IGNORE);
      case 3: return MPI_Testany(2, both, &index, &flag, MPI_STATUS_IGNORE);
      case 4: return MPI_Waitsome(2, both, &count, &index, statuses.data());
      case 5: return MPI_Testsome(2, both, &count, &index, statuses.data());
      case 6: return MPI_Waitall(2, both, statuses.data());
      default: return MPI_Testall(2, both, &flag, statuses.data());
    }
  }

  std::array<MPI_Request, 2> handles = {};
  std::array<MPI_Status, 2> statuses = {};
  int index = -1;
  int count = -1;
};

// MPI_COMM_WORLD's errors stay fatal, so a wrong handler shows.
const Scenario kFaultInRequests("fault_in_requests", [] {
  MPI_Comm comm = duplicate();
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(record_error, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  make_first_call();
  for (size_t routine = 0; routine < 8; ++routine) {
    Requests requests;
    MPI_Irecv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, comm, requests.handles.data());
    MPI_Ibarrier(comm, &requests.handles[1]);
    int status = MPI_SUCCESS;
    while (status == MPI_SUCCESS && requests.handles[1] != MPI_REQUEST_NULL) {
      status = requests.wait_with(routine);
    }
    expect(handled_codes.size() == routine + 1, "one call of the communicator's handler");
    const int code = handled_codes.back();
    expect(status == (routine < 4 ? code : MPI_ERR_IN_STATUS), "the routine to fail");
    expect(requests.handles[1] == MPI_REQUEST_NULL, "the collective to have ended");
    if (routine < 6) expect(requests.index == 1, "the collective's index");
    if (routine == 4 || routine == 5) {
      expect(requests.count == 1 && requests.statuses[0].MPI_ERROR == code, "the code");
    } else if (routine >= 6) {
      expect(requests.statuses[0].MPI_ERROR == MPI_ERR_PENDING, "the receive to be pending");
      expect(requests.statuses[1].MPI_ERROR == code, "the code");
    }
    MPI_Cancel(requests.handles.data());
    MPI_Wait(requests.handles.data(), MPI_STATUS_IGNORE);
  }
  print_error(handled_codes.back());
  MPI_Errhandler_free(&handler);
  MPI_Comm_free(&comm);
});

void meet_after_the_death_of(int victim) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  make_first_call();
  if (rank_in() == victim) std::raise(SIGKILL);
  print_error(MPI_Barrier(MPI_COMM_WORLD));
}

const Scenario kLastRankIsKilled("last_rank_is_killed",
                                 [] { meet_after_the_death_of(size_of() - 1); });
const Scenario kLastRankButOneIsKilled("last_rank_but_one_is_killed",
                                       [] { meet_after_the_death_of(size_of() - 2); });

// For a second, rank 1 computes, rank 2 waits for it in the host MPI, and rank 3 sleeps.
const Scenario kSlowRanks("slow_ranks", [] {
  MPI_Comm comm = duplicate();
  MPI_Comm_set_name(comm, "solver");
  MPI_Barrier(comm);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (rank_in() == 1 && std::chrono::steady_clock::now() < end) {
  }
  if (rank_in() == 1) MPI_Send(nullptr, 0, MPI_BYTE, 2, 0, comm);
  if (rank_in() == 2) MPI_Recv(nullptr, 0, MPI_BYTE, 1, 0, comm, MPI_STATUS_IGNORE);
  if (rank_in() == 3) sleep_milliseconds(1000);
  check_allreduce(comm, {});
  MPI_Comm_free(&comm);
});

// The last rank stops itself, and goes on once it is told to.
const Scenario kLastRankStops("last_rank_stops", [] {
  MPI_Comm comm = duplicate();
  MPI_Comm_set_name(comm, "solver");
  MPI_Barrier(comm);
  PMPI_Barrier(comm);
  if (rank_in() == size_of() - 1) std::raise(SIGSTOP);
  int sum = 1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  expect(sum == size_of(), "the right sum");
  MPI_Comm_free(&comm);
});

const Scenario kFewRounds("few_rounds", [] {
  for (uint64_t seed = 0; seed < 6; ++seed) check_all_collectives(MPI_COMM_WORLD, seed);
});

}  // namespace
}  // namespace tutti::test
