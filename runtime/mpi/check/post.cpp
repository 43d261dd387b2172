#include "runtime/mpi/check/post.hpp"

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {

Post::Post() {
  require_success(PMPI_Comm_dup(MPI_COMM_WORLD, &communicator_));
  require_success(PMPI_Comm_rank(communicator_, &rank_));
  require_success(PMPI_Comm_size(communicator_, &size_));
}

void Post::send(int rank, Notice notice) {
  notice.sender = rank_;
  std::list<Parcel> parcels{{notice}};
  Parcel& parcel = parcels.front();
  require_success(
      PMPI_Isend(&parcel.notice, sizeof notice, MPI_BYTE, rank, 0, communicator_, &parcel.request));
  keep_unfinished(parcels);
}

std::optional<Notice> Post::receive() {
  int found = 0;
  MPI_Message message = MPI_MESSAGE_NULL;
  // Open MPI's probe looks first and makes progress afterwards.
  for (int attempt = 0; attempt < 2 && found == 0; ++attempt) {
    require_success(
        PMPI_Improbe(MPI_ANY_SOURCE, 0, communicator_, &found, &message, MPI_STATUS_IGNORE));
  }
  if (found == 0) return std::nullopt;
  Notice notice;
  require_success(PMPI_Mrecv(&notice, sizeof notice, MPI_BYTE, &message, MPI_STATUS_IGNORE));
  return notice;
}

bool Post::flush() {
  std::list<Parcel> parcels;
  {
    const std::lock_guard lock(mutex_);
    parcels.swap(under_way_);
  }
  const bool is_flushed = parcels.empty();
  keep_unfinished(parcels);
  return is_flushed;
}

void Post::close() {
  require_success(PMPI_Comm_free(&communicator_));
}

// They leave roughly in order, so it stops at the first that has not.
void Post::keep_unfinished(std::list<Parcel>& parcels) {
  while (!parcels.empty()) {
    int has_left = 0;
    require_success(PMPI_Test(&parcels.front().request, &has_left, MPI_STATUS_IGNORE));
    if (has_left == 0) break;
    parcels.pop_front();
  }
  const std::lock_guard lock(mutex_);
  under_way_.splice(under_way_.end(), parcels);
}

}  // namespace tutti::mpi
