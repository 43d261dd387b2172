#include "runtime/devices/event.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <ctime>

namespace tutti::devices {

static_assert(std::atomic<uint32_t>::is_always_lock_free, "a futex is a plain word");

void Event::signal() {
  ++count_;
  if (sleepers_ != 0) syscall(SYS_futex, &count_, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
}

bool Event::wait(uint32_t seen, std::chrono::microseconds limit) {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(limit);
  const timespec timeout{seconds.count(), std::chrono::nanoseconds(limit - seconds).count()};
  ++sleepers_;
  if (count_ == seen) syscall(SYS_futex, &count_, FUTEX_WAIT, seen, &timeout, nullptr, 0);
  --sleepers_;
  return count_ != seen;
}

}  // namespace tutti::devices
