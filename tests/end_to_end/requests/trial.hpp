// One nonblocking or persistent collective on 64-bit integers, with its buffers and its oracle.
#pragma once

#include <mpi.h>
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define PERSISTENT(routine) MPI_##routine##_init
#else
#include <mpi-ext.h>
#define PERSISTENT(routine) MPIX_##routine##_init
#endif

#include <cstdint>
#include <vector>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {

enum class Routine : uint8_t {
  kBarrier,
  kBcast,
  kReduce,
  kAllreduce,
  kAllgather,
  kAllgatherv,
  kAlltoall,
  kAlltoallv,
  kAlltoallw,
  kGather,
  kGatherv,
  kScatter,
  kScatterv,
  kReduceScatter,
  kReduceScatterBlock,
  kScan,
  kExscan,
};
constexpr int kRoutines = static_cast<int>(Routine::kExscan) + 1;

class Trial {
 public:
  // `count` is that of the vector, or of the longest block. The seed also picks the root.
  Trial(Routine routine, MPI_Comm comm, int count, int seed = 0);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  MPI_Request start() { return call(false); }
  MPI_Request plan() { return call(true); }
  // New input, for the next start of a plan.
  void refill();
  void verify(Where where = Where::current()) const;

 private:
  MPI_Request call(bool persistent);
  int64_t input(int member, int index) const;
  int64_t sum(int members, int index) const;
  int block_count(int from, int to) const;
  std::vector<int64_t> expected() const;

  Routine routine_;
  MPI_Comm comm_;
  int count_;
  int seed_;
  int rank_;
  int members_;
  int root_;
  std::vector<int64_t> sent_;
  std::vector<int64_t> received_;
  std::vector<int> send_counts_;
  std::vector<int> receive_counts_;
  std::vector<int> starts_;
  std::vector<MPI_Datatype> datatypes_;
};

// A message of no bytes in MPI_COMM_WORLD.
void signal_rank(int rank);
void await_rank(int rank);
// The other ranks stay here until rank 0 has done this.
void hold_others_during(const std::function<void()>& on_rank_0);

void wait_for(MPI_Request request);

}  // namespace tutti::test
