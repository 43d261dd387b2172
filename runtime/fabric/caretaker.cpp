#include "runtime/fabric/caretaker.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>

namespace tutti::fabric {
namespace {

// Every waking takes some microseconds from the rank that shares the core.
constexpr auto kShortestSleep = std::chrono::milliseconds(4);
constexpr auto kLongestSleep = std::chrono::milliseconds(32);

// A program may exit without finalizing, and libfabric then takes itself apart.
std::atomic<bool>& is_exiting() {
  static std::atomic<bool> exiting = false;
  return exiting;
}

void take_care(const std::stop_token& stop, Messenger& messenger) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  auto sleep = kShortestSleep;
  while (!stopped.wait_for(lock, stop, sleep, [&] { return stop.stop_requested(); }) &&
         !is_exiting()) {
    sleep = messenger.tend() ? kShortestSleep : std::min(2 * sleep, kLongestSleep);
  }
}

}  // namespace

std::jthread start_caretaker(Messenger& messenger) {
  [[maybe_unused]] static const int registered = std::atexit([] { is_exiting() = true; });
  // The program's signals are for its own threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::jthread thread([&messenger](const std::stop_token& stop) { take_care(stop, messenger); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  pthread_setname_np(thread.native_handle(), "tutti-fabric");
  return thread;
}

}  // namespace tutti::fabric
