// The collective routines, in all their spellings.
#pragma once

#include <string>

#include "tests/end_to_end/random/buffer.hpp"

namespace tutti::tester {

enum class Routine : uint8_t {
  kBarrier,
  kBcast,
  kReduce,
  kAllreduce,
  kScan,
  kExscan,
  kReduceScatterBlock,
  kReduceScatter,
  kGather,
  kGatherv,
  kScatter,
  kScatterv,
  kAllgather,
  kAllgatherv,
  kAlltoall,
  kAlltoallv,
  kAlltoallw,
};
constexpr int kRoutines = static_cast<int>(Routine::kAlltoallw) + 1;

enum class Mode : uint8_t { kBlocking, kNonblocking, kPersistent };
enum class Who : uint8_t { kAll, kRoot };

constexpr bool kHasLargeCounts = MPI_VERSION >= 4;

struct Traits {
  const char* name;
  Who senders = Who::kAll;
  Who receivers = Who::kAll;
  // Whether each buffer has a block for each member.
  bool sends_blocks = false;
  bool receives_blocks = false;
  bool counts_vary = false;
  bool reduces = false;
};

const Traits& traits_of(Routine routine);
std::string name_of(Routine routine, Mode mode, bool large_counts);

struct Invocation {
  Routine routine;
  Mode mode;
  MPI_Op operation;
  int root;
  MPI_Comm communicator;
};

// A broadcast uses `in`. A reduction takes its counts and its type from `out`.
template <typename Arguments>
MPI_Request invoke(const Invocation& how, const Arguments& out, const Arguments& in);

}  // namespace tutti::tester
