#include "runtime/mpi/world.hpp"

#include <chrono>
#include <numeric>
#include <thread>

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

std::vector<std::string> World::gather_texts(std::string_view own) {
  return collect_texts(own, /*everywhere=*/false);
}

std::vector<std::string> World::share_texts(std::string_view own) {
  return collect_texts(own, /*everywhere=*/true);
}

std::vector<std::string> World::collect_texts(std::string_view own, bool everywhere) const {
  const auto length = static_cast<int>(own.size());
  std::vector<int> lengths(static_cast<size_t>(size_));
  require_success(PMPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD));
  if (!everywhere && rank_ != 0) lengths.clear();
  std::vector<int> starts(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string all(std::reduce(lengths.begin(), lengths.end(), size_t{0}), ' ');
  require_success(everywhere
                      ? PMPI_Allgatherv(own.data(), length, MPI_CHAR, all.data(), lengths.data(),
                                        starts.data(), MPI_CHAR, MPI_COMM_WORLD)
                      : PMPI_Gatherv(own.data(), length, MPI_CHAR, all.data(), lengths.data(),
                                     starts.data(), MPI_CHAR, 0, MPI_COMM_WORLD));
  std::vector<std::string> texts;
  texts.reserve(lengths.size());
  for (size_t rank = 0; rank < lengths.size(); ++rank) {
    texts.push_back(
        all.substr(static_cast<size_t>(starts[rank]), static_cast<size_t>(lengths[rank])));
  }
  return texts;
}

void World::sum(std::span<uint64_t> values) {
  require_success(PMPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()),
                                 MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD));
}

void World::meet(const std::function<void()>& look) {
  MPI_Request barrier = MPI_REQUEST_NULL;
  require_success(PMPI_Ibarrier(MPI_COMM_WORLD, &barrier));
  for (int all_have_come = 0; all_have_come == 0;) {
    look();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    require_success(PMPI_Test(&barrier, &all_have_come, MPI_STATUS_IGNORE));
  }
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
