// MPICH's ch4 device never yields, so with more ranks than cores each of its waits lasts a time
// slice. Over UCX, every round of a wait calls ucp_worker_progress, and we yield there.
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace {

using Progress = unsigned (*)(void* worker);

Progress find_progress() {
  constexpr const char* kName = "ucp_worker_progress";
  void* next = dlsym(RTLD_NEXT, kName);
  // A library that came by dlopen is not in the search order.
  if (next == nullptr) next = dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), kName);
  return reinterpret_cast<Progress>(next);
}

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
  static const Progress kProgress = find_progress();
  static const bool kYields = shares_its_core();
  thread_local unsigned idle_rounds = 0;

  const unsigned events = kProgress(worker);
  if (kYields && events == 0 && ++idle_rounds % kRoundsBetweenYields == 0) sched_yield();
  return events;
}
