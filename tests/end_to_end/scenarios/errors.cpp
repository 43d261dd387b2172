// Erroneous calls.
#include <utility>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

// For a misplaced MPI_IN_PLACE, and for equal buffers.
constexpr int kBufferClass = kIsOpenMpi ? MPI_ERR_ARG : MPI_ERR_BUFFER;

int handled_errors = 0;

void count_error(MPI_Comm* /*comm*/, int* /*code*/, ...) {
  ++handled_errors;
}

void expect_error(int status, int expected_class, Where where = Where::current()) {
  int error_class = 0;
  MPI_Error_class(status, &error_class);
  expect(error_class == expected_class, "the error's class", where);
  expect(std::exchange(handled_errors, 0) == 1, "the handler to be called once", where);
}

MPI_Comm world_that_counts_errors() {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  // Since MPI 4, the errors of a null communicator go here.
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Errhandler_free(&handler);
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
  expect_error(MPI_Bcast(MPI_IN_PLACE, 1, MPI_INT, 0, world), kBufferClass);
  expect_error(MPI_Reduce(in, out, 1, MPI_INT, MPI_SUM, -1, world), MPI_ERR_ROOT);
  expect_error(MPI_Reduce(in, out, 1, MPI_INT, MPI_OP_NULL, 0, world), MPI_ERR_OP);
  expect_error(MPI_Reduce(MPI_IN_PLACE, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, 0, world), kBufferClass);
  expect_error(MPI_Reduce(in, in, 1, MPI_INT, MPI_SUM, rank_in(), world), kBufferClass);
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
  expect_error(MPI_Alltoall(in, 1, type, MPI_IN_PLACE, 1, type, world), kBufferClass);
  expect_error(MPI_Alltoall(in, -1, type, out, 1, type, world), MPI_ERR_COUNT);
  expect_error(MPI_Alltoall(in, 1, type, out, 1, raw, world), MPI_ERR_TYPE);
  expect_error(MPI_Alltoall(in, 2, type, out, 1, type, world), MPI_ERR_TRUNCATE);
  expect_error(MPI_Alltoallv(in, ones, nullptr, type, out, ones, at, type, world), MPI_ERR_ARG);
  expect_error(MPI_Alltoallv(in, ones, at, type, out, minus, at, type, world), MPI_ERR_COUNT);
  expect_error(MPI_Alltoallv(in, ones, at, type, out, ones, at, raw, world), MPI_ERR_TYPE);
  expect_error(MPI_Alltoallv(in, twos, at, type, out, ones, at, type, world), MPI_ERR_TRUNCATE);
  expect_error(MPI_Alltoallw(in, ones, at, nullptr, out, ones, at, types, world), MPI_ERR_ARG);
  expect_error(MPI_Alltoallw(in, ones, at, types, out, ones, at, last_raw, world), MPI_ERR_TYPE);
  expect_error(MPI_Alltoallw(in, twos, at, types, out, ones, at, types, world), MPI_ERR_TRUNCATE);

  expect_error(MPI_Allgather(in, 1, raw, out, 1, type, world), MPI_ERR_TYPE);
  expect_error(MPI_Allgather(in, 1, type, out, -1, type, world), MPI_ERR_COUNT);
  expect_error(MPI_Allgather(in, 1, type, MPI_IN_PLACE, 1, type, world), kBufferClass);
  expect_error(MPI_Allgatherv(in, 1, type, MPI_IN_PLACE, ones, at, type, world), kBufferClass);
  expect_error(MPI_Allgatherv(in, 1, type, out, ones, nullptr, type, world), MPI_ERR_ARG);
  expect_error(MPI_Allgatherv(in, 1, type, out, ones, at, none, world), MPI_ERR_TYPE);

  expect_error(MPI_Gather(in, 1, type, out, 1, type, 2, world), MPI_ERR_ROOT);
  expect_error(MPI_Gather(MPI_IN_PLACE, 1, type, out, 1, type, other, world), kBufferClass);
  expect_error(MPI_Gather(in, 1, raw, out, 1, type, other, world), MPI_ERR_TYPE);
  expect_error(MPI_Gather(in, 1, type, out, 1, none, self, world), MPI_ERR_TYPE);
  expect_error(MPI_Gatherv(in, 1, type, out, nullptr, at, type, self, world), MPI_ERR_ARG);
  expect_error(MPI_Gatherv(in, 1, type, out, minus, at, type, self, world), MPI_ERR_COUNT);
  expect_error(MPI_Gatherv(in, 1, type, MPI_IN_PLACE, ones, at, type, self, world), kBufferClass);

  expect_error(MPI_Scatter(MPI_IN_PLACE, 1, type, out, 1, type, self, world), kBufferClass);
  expect_error(MPI_Scatter(in, 1, type, MPI_IN_PLACE, 1, type, other, world), kBufferClass);
  expect_error(MPI_Scatter(in, 1, raw, MPI_IN_PLACE, 1, type, self, world), MPI_ERR_TYPE);
  expect_error(MPI_Scatter(in, 1, type, out, -1, type, other, world), MPI_ERR_COUNT);
  expect_error(MPI_Scatterv(in, ones, at, raw, out, 1, type, self, world), MPI_ERR_TYPE);
  expect_error(MPI_Scatterv(in, ones, nullptr, type, out, 1, type, self, world), MPI_ERR_ARG);
  expect_error(MPI_Scatterv(in, ones, at, type, out, 1, none, other, world), MPI_ERR_TYPE);

  expect_error(MPI_Reduce_scatter(in, out, nullptr, type, MPI_SUM, world), MPI_ERR_ARG);
  expect_error(MPI_Reduce_scatter(in, out, minus, type, MPI_SUM, world), MPI_ERR_COUNT);
  expect_error(MPI_Reduce_scatter(in, MPI_IN_PLACE, ones, type, MPI_SUM, world), kBufferClass);
  expect_error(MPI_Reduce_scatter_block(in, MPI_IN_PLACE, 1, type, MPI_SUM, world), kBufferClass);
  expect_error(MPI_Reduce_scatter_block(in, out, -1, type, MPI_SUM, world), MPI_ERR_COUNT);
  expect_error(MPI_Scan(in, MPI_IN_PLACE, 1, type, MPI_SUM, world), kBufferClass);
  expect_error(MPI_Scan(in, out, 1, type, MPI_OP_NULL, world), MPI_ERR_OP);
  expect_error(MPI_Exscan(in, out, -1, type, MPI_SUM, world), MPI_ERR_COUNT);
  check_all_collectives(world);
});

// A host MPI may overlook these, and then hang, crash or give a wrong answer.
// On two ranks, each of which makes 12 erroneous calls.
const Scenario kOverlooked("overlooked_errors", [] {
  MPI_Comm comm = duplicate(world_that_counts_errors());
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
  MPI_Datatype type = MPI_INT;
  int in[4] = {};
  int out[4] = {};
  const int minus[] = {-1, -1};
  const int at[] = {0, 2};
  const int self = rank_in();

  expect_error(MPI_Bcast(nullptr, 1, type, 0, comm), MPI_ERR_BUFFER);
  expect_error(MPI_Allreduce(nullptr, out, 1, type, MPI_SUM, comm), MPI_ERR_BUFFER);
  expect_error(MPI_Scan(in, nullptr, 1, type, MPI_SUM, comm), MPI_ERR_BUFFER);
  expect_error(MPI_Allgather(in, 1, type, nullptr, 1, type, comm), MPI_ERR_BUFFER);
  expect_error(MPI_Exscan(MPI_IN_PLACE, MPI_IN_PLACE, 1, type, MPI_SUM, comm), kBufferClass);
  expect_error(MPI_Alltoall(in, 1, type, in, 1, type, comm), kBufferClass);
  expect_error(MPI_Allgatherv(in, 1, type, out, minus, at, type, comm), MPI_ERR_COUNT);
  expect_error(MPI_Allgatherv(in, 1, type, out, nullptr, at, type, comm), MPI_ERR_ARG);
  expect_error(MPI_Scatter(in, -1, type, out, 1, type, self, comm), MPI_ERR_COUNT);
  expect_error(MPI_Scatter(in, 1, MPI_DATATYPE_NULL, out, 1, type, self, comm), MPI_ERR_TYPE);
  expect_error(MPI_Allgather(in, 2, type, out, 1, type, comm), MPI_ERR_TRUNCATE);
  expect_error(MPI_Gather(in, 2, type, out, 1, type, self, comm), MPI_ERR_TRUNCATE);
  check_all_collectives(comm);
  MPI_Comm_free(&comm);
});

// The standard forbids these. Open MPI allows them, and programs rely on that; MPICH refuses them.
// Five calls a rank.
const Scenario kAliases("aliased_buffers", [] {
  MPI_Comm world = world_that_counts_errors();
  const int rank = rank_in();
  const int ranks = size_of();
  const auto check = [](int status, const int& result, int expected,
                        Where where = Where::current()) {
    if (!kIsOpenMpi) return expect_error(status, MPI_ERR_BUFFER, where);
    expect(status == MPI_SUCCESS && result == expected, "the result of a call in place", where);
  };
  std::vector<int> all(static_cast<size_t>(ranks), 1);
  int* start = all.data();
  check(MPI_Allreduce(start, start, 1, MPI_INT, MPI_SUM, world), all[0], ranks);
  check(MPI_Scan(start, start, 1, MPI_INT, MPI_SUM, world), all[0], ranks * (rank + 1));
  all[rank] = rank;
  check(MPI_Allgather(&all[rank], 1, MPI_INT, start, 1, MPI_INT, world), all.back(), ranks - 1);
  check(MPI_Reduce_scatter_block(start, start, 1, MPI_INT, MPI_SUM, world), all[0], ranks * rank);

  MPI_Datatype uncommitted = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(1, MPI_INT, &uncommitted);
  const int status = MPI_Allgather(&ranks, 1, MPI_INT, start, 1, uncommitted, world);
  if (!kIsOpenMpi) expect_error(status, MPI_ERR_TYPE);
  expect(!kIsOpenMpi || all.back() == ranks, "an uncommitted type to receive");
  MPI_Type_free(&uncommitted);
});

// Two calls a rank, which the host MPI refuses.
const Scenario kWrongOperations("wrong_operations", [] {
  MPI_Comm world = world_that_counts_errors();
  const double in = 0;
  double out = 0;
  expect_error(MPI_Allreduce(&in, &out, 1, MPI_DOUBLE, MPI_BAND, world), MPI_ERR_OP);
  expect_error(MPI_Allreduce(&in, &out, 1, MPI_DOUBLE, MPI_MAXLOC, world), MPI_ERR_OP);
});

// Only the root can see it.
const Scenario kUnequalBlocks("unequal_blocks", [] {
  const int own[2] = {};
  std::vector<int> all(size_t{2} * size_of());
  MPI_Gather(own, 2, MPI_INT, all.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
});

}  // namespace
}  // namespace tutti::test
