#pragma once

#include <cmath>
#include <cstdint>

#include "sim/cycle.hpp"
#include "sim/profile.hpp"

namespace tutti::sim {

// Holds one direction of a link to its rate. Fractions of a cycle carry over exactly from one
// transfer to the next; idle time earns no credit.
class Pacer {
 public:
  Pacer(const Profile& profile, double gbit_per_s)
      : ticks_per_cycle_(static_cast<uint64_t>(std::llround(gbit_per_s * 1e9))),
        ticks_per_byte_(8 * static_cast<uint64_t>(std::llround(profile.clock_mhz * 1e6))) {}

  // The first cycle in which the next transfer may start.
  Cycle free_at() const { return free_at_; }

  // `now` is at least free_at().
  void charge(Cycle now, uint64_t bytes) {
    const uint64_t ticks = (now == free_at_ ? ticks_used_ : 0) + bytes * ticks_per_byte_;
    free_at_ = now + ticks / ticks_per_cycle_;
    ticks_used_ = ticks % ticks_per_cycle_;
  }

 private:
  // A tick is the unit in which both a cycle and a byte take a whole number.
  uint64_t ticks_per_cycle_;
  uint64_t ticks_per_byte_;
  Cycle free_at_ = 0;
  uint64_t ticks_used_ = 0;  // Of the cycle free_at_.
};

}  // namespace tutti::sim
