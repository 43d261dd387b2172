// Programs for TUTTI_CHECK. In each wrong one, rank 1 is the odd one out.
#include <unistd.h>

#include <array>

#include "tests/end_to_end/requests/trial.hpp"

namespace tutti::test {
namespace {

using enum Routine;

std::array<int, 64> sent;
std::array<int, 64> received;

bool is_odd_one() {
  return rank_in() == 1;
}

void reduce_all(int count, MPI_Datatype datatype, MPI_Op operation, MPI_Comm comm) {
  MPI_Allreduce(sent.data(), received.data(), count, datatype, operation, comm);
}

const Scenario kCollective("dispute_collective", [] {
  MPI_Barrier(MPI_COMM_WORLD);
  if (!is_odd_one()) return reduce_all(1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
});

const Scenario kRoot("dispute_root", [] {
  MPI_Comm comm = duplicate();
  MPI_Comm_set_name(comm, "solvers");
  MPI_Bcast(received.data(), 1, MPI_INT, is_odd_one() ? 1 : 0, comm);
});

const Scenario kOperation("dispute_operation", [] {
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank_in() == 0 ? MPI_UNDEFINED : 0, -rank_in(), &reversed);
  if (rank_in() != 0) reduce_all(1, MPI_INT, is_odd_one() ? MPI_MAX : MPI_SUM, reversed);
});

const Scenario kDatatype("dispute_datatype", [] {
  reduce_all(1, is_odd_one() ? MPI_FLOAT : MPI_INT, MPI_SUM, MPI_COMM_WORLD);
});

const Scenario kSize("dispute_size", [] {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibcast(received.data(), is_odd_one() ? 3 : 2, MPI_INT, 0, MPI_COMM_WORLD, &request);
  wait_for(request);
});

const Scenario kPair("dispute_pair", [] {
  const std::array counts = {2, 2, 2};
  const std::array sends = {2, 2, is_odd_one() ? 1 : 2};
  const std::array starts = {0, 2, 4};
  MPI_Alltoallv(sent.data(), sends.data(), starts.data(), MPI_INT, received.data(), counts.data(),
                starts.data(), MPI_INT, MPI_COMM_WORLD);
});

const Scenario kBlocking("dispute_blocking", [] {
  if (is_odd_one()) return wait_for(Trial(kBarrier, MPI_COMM_WORLD, 0).start());
  MPI_Barrier(MPI_COMM_WORLD);
});

const Scenario kConstructor("dispute_constructor", [] {
  if (is_odd_one()) duplicate();
  MPI_Barrier(MPI_COMM_WORLD);
});

const Scenario kFinalize("dispute_finalize", [] {
  MPI_Comm comm = duplicate();
  if (!is_odd_one()) MPI_Barrier(comm);
});

const Scenario kStart("dispute_start", [] {
  Trial trial(kBarrier, MPI_COMM_WORLD, 0);
  MPI_Request plan = trial.plan();
  for (int round = is_odd_one() ? 1 : 0; round < 2; ++round) {
    MPI_Start(&plan);
    wait_for(plan);
  }
});

// Rank 0, which would be the first to report, is in a receive that nobody satisfies.
const Scenario kHeldUp("dispute_held_up", [] {
  Trial trial(is_odd_one() ? kAllreduce : kBarrier, MPI_COMM_WORLD, 1);
  MPI_Request request = MPI_REQUEST_NULL;
  hold_others_during([&] { request = trial.start(); });
  if (rank_in() == 0) await_rank(1);
  wait_for(trial.start());
});

// Rank 1 comes once the test has seen the message, and has made the file.
const Scenario kStall("stall", [] {
  for (int naps = 0; is_odd_one() && access("seen", F_OK) != 0; ++naps) {
    expect(naps < 10'000, "a message about the stall");
    sleep_milliseconds(10);
  }
  MPI_Barrier(MPI_COMM_WORLD);
});

// Each member says it in its own way, and passes nonsense for what the standard ignores.
const Scenario kLegal("legal_differences", [] {
  const int rank = rank_in();
  const std::array counts = {2, 2, 2};
  const std::array starts = {0, 2, 4};
  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Datatype empty = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&pair);
  MPI_Type_commit(&empty);
  const int count = is_odd_one() ? 1 : 2;
  MPI_Datatype type = is_odd_one() ? pair : MPI_INT;
  MPI_Datatype none = MPI_DATATYPE_NULL;
  MPI_Comm world = MPI_COMM_WORLD;
  int* buffer = received.data();

  MPI_Bcast(buffer, count, type, 2, world);
  MPI_Bcast(buffer, is_odd_one() ? 5 : 0, is_odd_one() ? empty : MPI_INT, 0, world);
  MPI_Allgatherv(MPI_IN_PLACE, -1, none, buffer, counts.data(), starts.data(), MPI_INT, world);
  MPI_Alltoall(MPI_IN_PLACE, -1, none, buffer, count, type, world);
  if (rank == 2) {
    MPI_Gatherv(MPI_IN_PLACE, -1, none, buffer, counts.data(), starts.data(), MPI_INT, 2, world);
    MPI_Scatter(sent.data(), 1, pair, MPI_IN_PLACE, -1, none, 2, world);
    MPI_Reduce(MPI_IN_PLACE, buffer, 2, MPI_INT, MPI_SUM, 2, world);
    MPI_Type_set_name(MPI_INT, "renamed");
  } else {
    MPI_Gatherv(sent.data(), count, type, nullptr, nullptr, nullptr, none, 2, world);
    MPI_Scatter(nullptr, -1, none, buffer, count, type, 2, world);
    MPI_Reduce(sent.data(), nullptr, 2, MPI_INT, MPI_SUM, 2, world);
  }
  reduce_all(2, MPI_INT, MPI_SUM, world);

  // The parts of a split go their own ways, and the ranks finalize at different times.
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(world, rank == 0 ? 0 : 1, 0, &part);
  if (rank != 0) sleep_milliseconds(50);
  for (int call = 0; call < (rank == 0 ? 1 : 3); ++call) {
    reduce_all(1, MPI_INT, rank == 0 ? MPI_MAX : MPI_SUM, part);
  }
});

}  // namespace
}  // namespace tutti::test
