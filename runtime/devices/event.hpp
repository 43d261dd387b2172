#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace tutti::devices {

// A counter in shared memory that other processes can sleep on. Zero bytes are a valid state.
// A waiter reads count(), looks for work, and only then waits, so that it misses no signal.
class Event {
 public:
  uint32_t count() const { return count_.load(); }
  // Costs a system call only if somebody sleeps.
  void signal();
  // Whether the count is no longer `seen`. May return early.
  bool wait(uint32_t seen, std::chrono::microseconds limit);

 private:
  std::atomic<uint32_t> count_;
  std::atomic<uint32_t> sleepers_;
};

}  // namespace tutti::devices
