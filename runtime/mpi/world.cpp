#include "runtime/mpi/world.hpp"

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {

World::World() {
  require_success(PMPI_Comm_rank(MPI_COMM_WORLD, &rank_));
  require_success(PMPI_Comm_size(MPI_COMM_WORLD, &size_));
}

std::string World::first_text(std::string_view own) {
  struct {
    int rank;
    int length;
  } first{own.empty() ? size_ : rank_, static_cast<int>(own.size())};
  require_success(PMPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD));
  if (first.rank == size_) return {};
  std::string text(own);
  text.resize(static_cast<size_t>(first.length));
  require_success(PMPI_Bcast(text.data(), first.length, MPI_CHAR, first.rank, MPI_COMM_WORLD));
  return text;
}

void World::sum(std::span<uint64_t> values) {
  require_success(PMPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()),
                                 MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD));
}

// A probe that finds a message returns without making progress, so look for one that is not there.
void World::progress() {
  constexpr uint32_t kHighestPortableTag = 32767;
  const auto tag = static_cast<int>(kHighestPortableTag - matched_probes_ % kHighestPortableTag);
  int found = 0;
  require_success(PMPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE));
  if (found != 0) ++matched_probes_;
}

}  // namespace tutti::mpi
