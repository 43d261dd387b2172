#include "tools/tutti/bench/host.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <string_view>

namespace tutti::bench {
namespace {

std::string find_line(const char* file, std::string_view part) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(part) != std::string::npos) return line;
  }
  return "";
}

}  // namespace

// The loader may know it only by a descriptor's name, but the kernel knows its file.
bool is_tutti_loaded() {
  return !find_line("/proc/self/maps", "/libtutti-").empty();
}

std::string host_mpi_name() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  PMPI_Get_library_version(text.data(), &length);
  // "Open MPI v4.1.4, package: ..." or "MPICH Version:\t4.0.2\n...".
  const std::string_view line(text.data(), std::strcspn(text.data(), ",\n\"\\"));
  const size_t digit = line.find_first_of("0123456789");
  const size_t filler = std::min(line.find(" Version:"), line.find(" v"));
  if (digit == line.npos || filler > digit) return std::string(line.substr(0, line.find('\t')));
  return std::string(line.substr(0, filler + 1)).append(line.substr(digit));
}

Placement find_placement() {
  MPI_Comm host = MPI_COMM_NULL;
  PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  cpu_set_t cpus = {};
  sched_getaffinity(0, sizeof(cpus), &cpus);
  int with_repeats = CPU_COUNT(&cpus);
  PMPI_Allreduce(MPI_IN_PLACE, &with_repeats, 1, MPI_INT, MPI_SUM, host);
  PMPI_Allreduce(MPI_IN_PLACE, &cpus, sizeof(cpus), MPI_BYTE, MPI_BOR, host);
  std::array<int, 2> ranks_and_repeats = {0, with_repeats - CPU_COUNT(&cpus)};
  PMPI_Comm_size(host, ranks_and_repeats.data());
  PMPI_Comm_free(&host);
  PMPI_Allreduce(MPI_IN_PLACE, ranks_and_repeats.data(), 2, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return {static_cast<uint32_t>(ranks_and_repeats[0]), ranks_and_repeats[1] == 0};
}

// getrusage() would count the launcher's memory too, which a rank has until its exec.
uint64_t peak_resident_bytes() {
  unsigned long kib = 0;
  std::sscanf(find_line("/proc/self/status", "VmHWM:").c_str(), "VmHWM: %lu", &kib);
  PMPI_Allreduce(MPI_IN_PLACE, &kib, 1, MPI_UNSIGNED_LONG, MPI_MAX, MPI_COMM_WORLD);
  return kib << 10U;
}

}  // namespace tutti::bench
