#pragma once

#include <pthread.h>

#include <csignal>
#include <thread>
#include <utility>

namespace tutti::devices {

// A thread of Tutti's in the program's process. The program's signals are for its own threads, and
// a new thread inherits the mask.
template <class Body>
std::jthread start_own_thread(const char* name, Body body) {
  struct BlockedSignals {
    BlockedSignals() {
      sigset_t all;
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &before);
    }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

    sigset_t before = {};
  } const blocked;
  std::jthread thread(std::move(body));
  pthread_setname_np(thread.native_handle(), name);
  return thread;
}

}  // namespace tutti::devices
