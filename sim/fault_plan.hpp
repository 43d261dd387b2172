// Faults that Cluster::inject() puts on cables and cards, between two runs. The same faults at the
// same times give the same damage on either engine.
#pragma once

#include <cstdint>

#include "sim/cycle.hpp"

namespace tutti::sim {

// On every cable of every card from now on, in place of earlier noise. Rates lie from 0 to 1.
struct Noise {
  double bit_error_rate = 0;    // For each bit of a beat, `last` included.
  double loss_rate = 0;         // For each frame.
  double duplication_rate = 0;  // For each frame.
  double burst_rate = 0;        // For each beat: it and the following ones become random bits.
  uint32_t burst_beats = 64;
  uint64_t seed = 1;
};

// Both directions of one cable lose what is sent in this time, or deliver random bits instead.
struct Outage {
  uint32_t node = 0;
  uint32_t port = 0;
  Cycle duration = kNever;  // kNever: a dead cable.
  Cycle delay = 0;
  bool garbles = false;
};

// The card's clock stops now. Meanwhile beats and register writes vanish, and reads give all ones.
// Before the first run, that is a card which leaves reset late.
struct Stoppage {
  uint32_t node = 0;
  Cycle duration = kNever;  // kNever: a dead card.
};

constexpr Cycle end_of(Cycle start, Cycle duration) {
  return duration > kNever - start ? kNever : start + duration;
}

}  // namespace tutti::sim
