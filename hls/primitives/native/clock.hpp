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
    const auto remaining = static_cast<int32_t>(deadline - now());
    if (remaining > 0) scheduler_->wake_at(scheduler_->now() + static_cast<uint32_t>(remaining));
    return remaining <= 0;
  }

 private:
  Scheduler* scheduler_ = &Scheduler::current();
};

}  // namespace hls
}  // namespace tutti
