#pragma once

#include "hls/interface/faults.hpp"
#include "hls/primitives/kernel.hpp"

namespace tutti {
namespace hls {

// Part of a kernel. A Clock's deadline lies within 2^31 cycles, so a long time is run in laps.
class Watchdog {
 public:
  // 0 disarms it.
  void feed(uint32_t ticks) {
    armed_ = ticks != 0;
    laps_ = ticks / kLapTicks;
    deadline_ = clock_.now() + ticks % kLapTicks * kTickCycles;
  }

  // Once a cycle. True once for each time that it runs out.
  bool expires() {
    if (!armed_ || !clock_.reached(deadline_)) return false;
    armed_ = laps_ != 0;
    --laps_;
    deadline_ += kLapTicks * kTickCycles;
    return !armed_;
  }

 private:
  static constexpr uint32_t kLapTicks = (1U << 30U) / kTickCycles;

  Clock clock_;
  uint32_t deadline_ = 0;
  UInt<32 - index_bits(kLapTicks)> laps_;
  bool armed_ = false;
};

}  // namespace hls
}  // namespace tutti
