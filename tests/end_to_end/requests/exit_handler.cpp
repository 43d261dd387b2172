// Makes its last calls in an exit handler that is older than MPI_Init, as the destructor of a
// library's singleton does. By then every static object made since MPI_Init has had its turn to go.
#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace {

void exchange_and_sum() {
  constexpr int kBlock = 5000;
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  const std::vector<int> ones(static_cast<size_t>(ranks) * kBlock, 1);
  std::vector<int> values(ones.size());
  MPI_Alltoall(ones.data(), kBlock, MPI_INT, values.data(), kBlock, MPI_INT, comm);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), ranks * kBlock, MPI_INT, MPI_SUM, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (std::ranges::count(values, ranks) != std::ssize(values)) MPI_Abort(comm, EXIT_FAILURE);
  MPI_Comm_free(&comm);
}

void finish() {
  exchange_and_sum();
  MPI_Finalize();
}

}  // namespace

int main() {
  if (std::atexit(finish) != 0) return EXIT_FAILURE;
  MPI_Init(nullptr, nullptr);
  exchange_and_sum();
}
