#pragma once

#include <algorithm>
#include <memory>

#include "hls/pins.hpp"
#include "sim/cycle.hpp"
#include "sim/damage.hpp"
#include "sim/fifo.hpp"
#include "sim/pacer.hpp"
#include "sim/profile.hpp"
#include "sim/protocol_error.hpp"

namespace tutti::sim {

// One direction of a cable. It takes beats at the profile's rate, and puts each on the far card's
// pins one wire time later, whether or not that card is ready.
template <int Bits>
class Cable {
 public:
  using Beat = hls::LinkBeat<Bits>;

  explicit Cable(const Profile& profile)
      : pacer_(profile, profile.link_gbit_per_s), latency_(profile.cycles(profile.wire_ns)) {}

  Cycle free_at() const { return pacer_.free_at(); }
  // `now` is at least free_at().
  void send(Cycle now, const Beat& beat) {
    pacer_.charge(now, Bits / 8);
    if (damage_ == nullptr) return carry(now, beat);
    damage_->pass(now, beat, [&](const Beat& damaged) { carry(now, damaged); });
  }

  Damage<Bits>& damage() {
    if (damage_ == nullptr) damage_ = std::make_unique<Damage<Bits>>();
    return *damage_;
  }

  Cycle next_arrival() const { return next_arrival_; }
  // Call it in the cycle next_arrival().
  void deliver(hls::Port<Beat>& pins) {
    if (pins.full()) throw ProtocolError("it stalled a cable, and a beat was lost");
    pins.write(in_flight_.front().beat);
    drop();
  }
  void drop() {
    in_flight_.pop();
    next_arrival_ = in_flight_.empty() ? kNever : in_flight_.front().arrival;
  }

 private:
  struct InFlight {
    Cycle arrival = 0;
    Beat beat;
  };

  // A duplicate delays the beats behind it.
  void carry(Cycle now, const Beat& beat) {
    InFlight& entry = in_flight_.push();
    entry.arrival = last_arrival_ = std::max(now + latency_, last_arrival_ + 1);
    entry.beat = beat;
    if (next_arrival_ == kNever) next_arrival_ = entry.arrival;
  }

  Cycle next_arrival_ = kNever;
  Cycle last_arrival_ = 0;
  Pacer pacer_;
  Cycle latency_;
  Fifo<InFlight> in_flight_;
  std::unique_ptr<Damage<Bits>> damage_;
};

}  // namespace tutti::sim
