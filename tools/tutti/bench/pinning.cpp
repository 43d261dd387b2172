#include "tools/tutti/bench/pinning.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <string>

namespace tutti::bench {
namespace {

// Hardware threads of one core count once.
size_t usable_cores() {
  cpu_set_t allowed = {};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  std::set<std::string> cores;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &allowed)) continue;
    std::string threads = std::to_string(cpu);
    std::ifstream(
        fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu)) >>
        threads;
    cores.insert(threads);
  }
  return cores.size();
}

}  // namespace

void ask_for_pinning(uint32_t ranks) {
  const bool fits = ranks <= usable_cores();
  for (const char* variable : {"OMPI_MCA_hwloc_base_binding_policy",
                               "PRTE_MCA_hwloc_default_binding_policy", "HYDRA_BINDING"}) {
    setenv(variable, fits ? "core" : "none", /*replace=*/0);
  }
  // Open MPI counts the machine's cores, not those that `taskset` has left to the job.
  if (!fits) setenv("OMPI_MCA_mpi_yield_when_idle", "1", /*replace=*/0);
}

}  // namespace tutti::bench
