// Erroneous calls, child processes, and jobs that do not end well.
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

int handled_errors = 0;

void count_error(MPI_Comm* /*comm*/, int* /*code*/, ...) {
  ++handled_errors;
}

void expect_error(int status, int expected_class, Where where = Where::current()) {
  int error_class = 0;
  MPI_Error_class(status, &error_class);
  expect(error_class == expected_class, "the host MPI's error class", where);
  expect(std::exchange(handled_errors, 0) == 1, "the handler to be called once", where);
}

MPI_Comm world_that_counts_errors() {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  return MPI_COMM_WORLD;
}

// 15 erroneous calls a rank.
const Scenario kErroneous("erroneous", [] {
  MPI_Comm world = world_that_counts_errors();
  MPI_Datatype uncommitted = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_INT, &uncommitted);
  int in[2] = {};
  int out[2] = {};

  expect_error(MPI_Barrier(MPI_COMM_NULL), MPI_ERR_COMM);
  expect_error(MPI_Bcast(in, 1, MPI_INT, 0, MPI_COMM_NULL), MPI_ERR_COMM);
  expect_error(MPI_Bcast(in, -1, MPI_INT, 0, world), MPI_ERR_COUNT);
  expect_error(MPI_Bcast(in, 1, MPI_INT, size_of(), world), MPI_ERR_ROOT);
  expect_error(MPI_Bcast(in, 1, MPI_DATATYPE_NULL, 0, world), MPI_ERR_TYPE);
  expect_error(MPI_Bcast(in, 1, uncommitted, 0, world), MPI_ERR_TYPE);
  expect_error(MPI_Bcast(MPI_IN_PLACE, 1, MPI_INT, 0, world), MPI_ERR_ARG);
  expect_error(MPI_Reduce(in, out, 1, MPI_INT, MPI_SUM, -1, world), MPI_ERR_ROOT);
  expect_error(MPI_Reduce(in, out, 1, MPI_INT, MPI_OP_NULL, 0, world), MPI_ERR_OP);
  expect_error(MPI_Reduce(MPI_IN_PLACE, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, 0, world), MPI_ERR_ARG);
  expect_error(MPI_Reduce(in, in, 1, MPI_INT, MPI_SUM, rank_in(), world), MPI_ERR_ARG);
  expect_error(MPI_Allreduce(in, out, -1, MPI_INT, MPI_SUM, world), MPI_ERR_COUNT);
  expect_error(MPI_Allreduce(in, out, 1, MPI_INT, MPI_SUM, MPI_COMM_NULL), MPI_ERR_COMM);
  expect_error(MPI_Allreduce(in, in, 2, MPI_INT, MPI_SUM, world), MPI_ERR_BUFFER);
  expect_error(MPI_Allreduce(in, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, world), MPI_ERR_BUFFER);
  check_all_collectives(world);
});

// On two ranks, each of which makes 40 erroneous calls.
const Scenario kErroneousBlocks("erroneous_blocks", [] {
  MPI_Comm world = world_that_counts_errors();
  MPI_Datatype raw = MPI_DATATYPE_NULL;  // Never committed.
  MPI_Type_contiguous(1, MPI_INT, &raw);
  MPI_Datatype none = MPI_DATATYPE_NULL;
  MPI_Datatype type = MPI_INT;
  int in[4] = {};
  int out[4] = {};
  const int ones[] = {1, 1};
  const int twos[] = {2, 2};
  const int minus[] = {1, -1};
  const int at[] = {0, 2};
  const MPI_Datatype types[] = {type, type};
  const MPI_Datatype last_raw[] = {type, raw};
  const int self = rank_in();
  const int other = 1 - self;

  expect_error(MPI_Alltoall(in, 1, type, out, 1, type, MPI_COMM_NULL), MPI_ERR_COMM);
  expect_error(MPI_Alltoall(in, 1, type, MPI_IN_PLACE, 1, type, world), MPI_ERR_ARG);
  expect_error(MPI_Alltoall(in, -1, type, out, 1, type, world), MPI_ERR_COUNT);
  expect_error(MPI_Alltoall(in, 1, type, out, 1, raw, world), MPI_ERR_TYPE);
  expect_error(MPI_Alltoall(in, 1, type, out, 2, type, world), MPI_ERR_TRUNCATE);
  expect_error(MPI_Alltoallv(in, ones, nullptr, type, out, ones, at, type, world), MPI_ERR_ARG);
  expect_error(MPI_Alltoallv(in, ones, at, type, out, minus, at, type, world), MPI_ERR_COUNT);
  expect_error(MPI_Alltoallv(in, ones, at, type, out, ones, at, raw, world), MPI_ERR_TYPE);
  expect_error(MPI_Alltoallv(in, ones, at, type, out, twos, at, type, world), MPI_ERR_TRUNCATE);
  expect_error(MPI_Alltoallw(in, ones, at, nullptr, out, ones, at, types, world), MPI_ERR_ARG);
  expect_error(MPI_Alltoallw(in, ones, at, types, out, ones, at, last_raw, world), MPI_ERR_TYPE);
  expect_error(MPI_Alltoallw(in, ones, at, types, out, twos, at, types, world), MPI_ERR_TRUNCATE);

  expect_error(MPI_Allgather(in, 1, raw, out, 1, type, world), MPI_ERR_TYPE);
  expect_error(MPI_Allgather(in, 1, type, out, -1, type, world), MPI_ERR_COUNT);
  expect_error(MPI_Allgather(in, 1, type, MPI_IN_PLACE, 1, type, world), MPI_ERR_ARG);
  expect_error(MPI_Allgatherv(in, 1, type, MPI_IN_PLACE, ones, at, type, world), MPI_ERR_ARG);
  expect_error(MPI_Allgatherv(in, 1, type, out, ones, nullptr, type, world), MPI_ERR_ARG);
  expect_error(MPI_Allgatherv(in, 1, type, out, ones, at, none, world), MPI_ERR_TYPE);

  expect_error(MPI_Gather(in, 1, type, out, 1, type, 2, world), MPI_ERR_ROOT);
  expect_error(MPI_Gather(MPI_IN_PLACE, 1, type, out, 1, type, other, world), MPI_ERR_ARG);
  expect_error(MPI_Gather(in, 1, raw, out, 1, type, other, world), MPI_ERR_TYPE);
  expect_error(MPI_Gather(in, 1, type, out, 1, none, self, world), MPI_ERR_TYPE);
  expect_error(MPI_Gatherv(in, 1, type, out, nullptr, at, type, self, world), MPI_ERR_ARG);
  expect_error(MPI_Gatherv(in, 1, type, out, minus, at, type, self, world), MPI_ERR_COUNT);
  expect_error(MPI_Gatherv(in, 1, type, MPI_IN_PLACE, ones, at, type, self, world), MPI_ERR_ARG);

  expect_error(MPI_Scatter(MPI_IN_PLACE, 1, type, out, 1, type, self, world), MPI_ERR_ARG);
  expect_error(MPI_Scatter(in, 1, type, MPI_IN_PLACE, 1, type, other, world), MPI_ERR_ARG);
  expect_error(MPI_Scatter(in, 1, raw, MPI_IN_PLACE, 1, type, self, world), MPI_ERR_TYPE);
  expect_error(MPI_Scatter(in, 1, type, out, -1, type, other, world), MPI_ERR_COUNT);
  expect_error(MPI_Scatterv(in, ones, at, raw, out, 1, type, self, world), MPI_ERR_TYPE);
  expect_error(MPI_Scatterv(in, ones, nullptr, type, out, 1, type, self, world), MPI_ERR_ARG);
  expect_error(MPI_Scatterv(in, ones, at, type, out, 1, none, other, world), MPI_ERR_TYPE);

  expect_error(MPI_Reduce_scatter(in, out, nullptr, type, MPI_SUM, world), MPI_ERR_ARG);
  expect_error(MPI_Reduce_scatter(in, out, minus, type, MPI_SUM, world), MPI_ERR_COUNT);
  expect_error(MPI_Reduce_scatter(in, MPI_IN_PLACE, ones, type, MPI_SUM, world), MPI_ERR_ARG);
  expect_error(MPI_Reduce_scatter_block(in, MPI_IN_PLACE, 1, type, MPI_SUM, world), MPI_ERR_ARG);
  expect_error(MPI_Reduce_scatter_block(in, out, -1, type, MPI_SUM, world), MPI_ERR_COUNT);
  expect_error(MPI_Scan(in, MPI_IN_PLACE, 1, type, MPI_SUM, world), MPI_ERR_ARG);
  expect_error(MPI_Scan(in, out, 1, type, MPI_OP_NULL, world), MPI_ERR_OP);
  expect_error(MPI_Exscan(in, out, -1, type, MPI_SUM, world), MPI_ERR_COUNT);
  check_all_collectives(world);
});

// Open MPI overlooks this, and only the root can see it.
const Scenario kUnequalBlocks("unequal_blocks", [] {
  const int own = 1;
  std::vector<int> all(size_t{2} * size_of());
  MPI_Gather(&own, 1, MPI_INT, all.data(), 2, MPI_INT, 0, MPI_COMM_WORLD);
});

const Scenario kChildren("children", [] {
  check_all_collectives(MPI_COMM_WORLD, 1);
  expect(wait(nullptr) < 0 && errno == ECHILD, "no child that the program did not start");
  expect(std::system("exit 0") == 0, "a shell to run");
  const pid_t child = fork();
  if (child == 0) std::exit(EXIT_SUCCESS);
  int status = 0;
  expect(wait(&status) == child && status == 0, "a forked child to exit");
  check_all_collectives(MPI_COMM_WORLD, 2);
});

const Scenario kLastRankExits("last_rank_exits", [] {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank_in() == size_of() - 1) std::_Exit(7);
  MPI_Barrier(MPI_COMM_WORLD);
});

// These two print each rank's process number, and then go on until they are killed, or for a
// minute.
void announce_process() {
  alarm(60);
  MPI_Barrier(MPI_COMM_WORLD);
  std::printf("%d %d\n", rank_in(), getpid());
  std::fflush(stdout);
}

const Scenario kBusy("busy", [] {
  announce_process();
  for (uint64_t seed = 0;; ++seed) check_all_collectives(MPI_COMM_WORLD, seed);
});

const Scenario kAsleep("asleep", [] {
  announce_process();
  while (true) pause();
});

}  // namespace
}  // namespace tutti::test
