#pragma once

#include "hls/primitives/native/scheduler.hpp"

namespace tutti {
namespace hls {

// Cycles since reset, modulo 2^32. A kernel decides only through reached(), so that the scheduler
// knows when to wake it. A deadline lies within 2^31 cycles of now.
class Clock {
 public:
  uint32_t now() const { return static_cast<uint32_t>(scheduler_->now()); }
  bool reached(uint32_t deadline) const {
    if (static_cast<int32_t>(now() - deadline) >= 0) return true;
    scheduler_->wake_at(scheduler_->now() + (deadline - now()));
    return false;
  }

 private:
  Scheduler* scheduler_ = &Scheduler::current();
};

}  // namespace hls
}  // namespace tutti
