// What a process can find out about the job that it is part of.
#pragma once

#include <cstdint>
#include <string>

namespace tutti::bench {

bool is_tutti_loaded();
// Such as "Open MPI 4.1.4".
std::string host_mpi_name();

// The rest are collective over MPI_COMM_WORLD.

struct Placement {
  uint32_t most_ranks_on_a_host = 0;
  bool pinned = false;  // No two ranks may run on the same CPU.
};
Placement find_placement();

uint64_t peak_resident_bytes();

}  // namespace tutti::bench
