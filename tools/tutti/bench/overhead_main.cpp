// What Tutti adds to calls that the host MPI runs, for scripts/benchmark-software. Each call is as
// short as MPI allows, since a difference of nanoseconds drowns in the noise of a real message.
//
//   tutti-overhead-MPI start   only starts, makes one collective call, and ends
//   tutti-overhead-MPI calls   on two ranks, prints {"call": [Tutti's ns, the host's ns], ...}
#include <mpi.h>

#include <array>
#include <cstdio>
#include <string_view>

#include "tools/tutti/bench/timing.hpp"
#include "tools/tutti/subcommand.hpp"

namespace tutti::bench {
namespace {

class Printer {
 public:
  explicit Printer(bool prints) : prints_(prints) {}

  // `use` makes one call with the routine that it is given.
  template <class Routine, class Use>
  void time(const char* name, Routine* tutti, Routine* host, Use use) {
    constexpr double kSeconds = 0.3;
    constexpr std::array kSides = {Side::kTutti, Side::kHost};
    const Comparison times =
        compare(kSides, kSeconds, /*pinned=*/true, [&](Side side, uint64_t calls) {
          Routine* const routine = side == Side::kTutti ? tutti : host;
          return Batch{time_between_barriers(side, [&] {
            for (uint64_t done = 0; done < calls; ++done) use(routine);
          })};
        });
    if (!prints_) return;
    std::printf("%c\n  \"%s\": [%.1f, %.1f]", separator_, name, 1000 * times.tutti->mean_us,
                1000 * times.host->mean_us);
    separator_ = ',';
  }

  void finish() const {
    if (prints_) std::puts("\n}");
  }

 private:
  bool prints_;
  char separator_ = '{';
};

void time_calls(int rank) {
  MPI_Comm across = MPI_COMM_NULL;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &across);
  MPI_Comm lonely = MPI_COMM_NULL;
  const int one = 1;
  const int no = 0;
  MPI_Cart_create(MPI_COMM_SELF, 1, &one, &no, 0, &lonely);
  double sent = 1;
  double got = 0;

  Printer printer(rank == 0);
  printer.time("barrier", MPI_Barrier, PMPI_Barrier, [](auto call) { call(MPI_COMM_SELF); });
  printer.time("allreduce", MPI_Allreduce, PMPI_Allreduce,
               [&](auto call) { call(&sent, &got, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF); });
  printer.time("intercommunicator", MPI_Bcast, PMPI_Bcast,
               [&](auto call) { call(&sent, 0, MPI_DOUBLE, rank == 0 ? MPI_ROOT : 0, across); });
  printer.time("neighbours", MPI_Neighbor_allgather, PMPI_Neighbor_allgather, [&](auto call) {
    std::array<double, 2> from_neighbours{};
    call(&sent, 1, MPI_DOUBLE, from_neighbours.data(), 1, MPI_DOUBLE, lonely);
  });
  printer.time("wait", MPI_Wait, PMPI_Wait, [&](auto call) {
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Isend(&sent, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request);
    call(&request, MPI_STATUS_IGNORE);
  });
  printer.finish();
  MPI_Comm_free(&lonely);
  MPI_Comm_free(&across);
}

}  // namespace
}  // namespace tutti::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::string_view task = argc == 2 ? argv[1] : "";
  int status = tutti::cli::kExitDone;
  if (task == "start") {
    MPI_Barrier(MPI_COMM_WORLD);
  } else if (task == "calls" && ranks == 2) {
    tutti::bench::time_calls(rank);
  } else if (rank == 0) {
    std::fputs("usage: tutti-overhead start, or on two ranks: tutti-overhead calls\n", stderr);
    status = tutti::cli::kExitBadInput;
  }
  MPI_Finalize();
  return status;
}
