// MPICH's ch4 device never yields, so with more ranks than cores each of its waits lasts a time
// slice. Over UCX, every round of a wait calls ucp_worker_progress, and we yield there.
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <string_view>

#include "runtime/mpi/front/loaded.hpp"

namespace {

std::atomic<void*> real_progress = nullptr;
std::atomic<bool> yields = false;

// A rank that is bound sees only its own cores, so `tutti run` does the counting if it can.
bool shares_its_core() {
  if (const char* choice = std::getenv("MPICH_YIELD_WHEN_IDLE")) return *choice == '1';
  const char* device = std::getenv("TUTTI_DEVICE");
  if (device != nullptr && std::string_view(device) == "sim") return true;
  const char* ranks = std::getenv("MPI_LOCALNRANKS");
  return ranks != nullptr && std::strtol(ranks, nullptr, 10) > sysconf(_SC_NPROCESSORS_ONLN);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] unsigned ucp_worker_progress(void* worker) {
  // Shared memory's progress does not show here, so a round without events may have been useful.
  constexpr unsigned kRoundsBetweenYields = 8;
  if (real_progress == nullptr) {
    yields = shares_its_core();
    real_progress = tutti::mpi::find_elsewhere("ucp_worker_progress");
  }
  const unsigned events = reinterpret_cast<unsigned (*)(void*)>(real_progress.load())(worker);
  if (yields && events == 0) {
    thread_local unsigned idle_rounds = 0;
    if (++idle_rounds % kRoundsBetweenYields == 0) sched_yield();
  }
  return events;
}
