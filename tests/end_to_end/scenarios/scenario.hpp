// Ordinary MPI programs that check their own results. The host MPI is never the oracle: every rank
// can work out every rank's input.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <source_location>
#include <string_view>
#include <vector>

#include "hls/interface/reduction.hpp"

namespace tutti::test {

using Bytes = std::vector<std::byte>;
using Where = std::source_location;

#ifdef OPEN_MPI
constexpr bool kIsOpenMpi = true;
#else
constexpr bool kIsOpenMpi = false;
#endif

// One at namespace scope makes `scenarios NAME` run `body` between MPI_Init and MPI_Finalize.
// Several names run in their order.
struct Scenario {
  Scenario(std::string_view name, void (*body)(), int thread_level = MPI_THREAD_SINGLE) noexcept;
};

// Ends the job if it does not hold.
void expect(bool holds, std::string_view what, Where where = Where::current());

int rank_in(MPI_Comm comm = MPI_COMM_WORLD);
int size_of(MPI_Comm comm = MPI_COMM_WORLD);
MPI_Comm duplicate(MPI_Comm comm = MPI_COMM_WORLD);
// The world in two other orders, its halves, all but its first rank, and this rank alone.
void for_each_kind_of_communicator(const std::function<void(MPI_Comm)>& check);
void sleep_milliseconds(int duration);

Bytes random_bytes(size_t count, uint64_t seed);

struct ReductionCase {
  MPI_Datatype datatype = MPI_DOUBLE;
  hls::ElementType type = hls::ElementType::kF64;
  hls::Operation operation = hls::Operation::kSum;
  int count = 1;
  bool in_place = false;
  uint64_t seed = 0;
};

// Each makes one call, on unaligned buffers between guard bytes, and checks all of them.
void check_broadcast(MPI_Comm comm, int bytes, int root, uint64_t seed = 0);
void check_reduce(MPI_Comm comm, const ReductionCase& reduction, int root);
void check_allreduce(MPI_Comm comm, const ReductionCase& reduction);

// A barrier and the other three, both inline and streamed: seven calls.
void check_all_collectives(MPI_Comm comm, uint64_t seed = 0);

}  // namespace tutti::test
