#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "hls/pins.hpp"
#include "sim/burst.hpp"
#include "sim/fifo.hpp"
#include "sim/host_memory.hpp"
#include "sim/pacer.hpp"
#include "sim/profile.hpp"

namespace tutti::sim {

// The read half of the card's AXI4 master. Bursts overlap, and are answered in order: each starts
// one read latency after its address, and all share the host link's rate.
template <int Bits>
class DmaReads {
 public:
  DmaReads(const Profile& profile, const HostMemory& memory)
      : memory_(memory),
        pacer_(profile, 8 * profile.host_link_gbyte_per_s),
        latency_(profile.cycles(profile.dma_read_ns)) {}

  uint64_t bytes() const { return bytes_; }

  // The first cycle in which serve() has work, unless the card acts before then.
  template <class Pins>
  Cycle next_activity(const Pins& pins) const {
    return takes_address(pins) ? 0 : next_beat(pins);
  }

  // Whether it used a pin. A read does not overtake DMA writes that show until `writes_done`.
  template <class Pins>
  bool serve(Pins& pins, Cycle now, Cycle writes_done) {
    const bool gives = next_beat(pins) <= now;
    if (gives) give_beat(pins.dma_read_data, now);
    const bool takes = takes_address(pins);
    if (takes) {
      reads_.push() = {
          std::max(now + latency_, writes_done),
          open_burst(pins.dma_read_address.read(), kWordBytes, memory_, memory_.faults->reads)};
    }
    return gives || takes;
  }

 private:
  static constexpr uint32_t kWordBytes = Bits / 8;

  struct Read {
    Cycle ready = 0;
    OpenBurst burst;
  };

  template <class Pins>
  bool takes_address(const Pins& pins) const {
    return !pins.dma_read_address.empty() && reads_.size() < kMaxOpenBursts;
  }

  template <class Pins>
  Cycle next_beat(const Pins& pins) const {
    if (reads_.empty() || pins.dma_read_data.full()) return kNever;
    return std::max(reads_.front().ready, pacer_.free_at());
  }

  void give_beat(hls::Port<hls::ReadBeat<Bits>>& pins, Cycle now) {
    OpenBurst& burst = reads_.front().burst;
    hls::ReadBeat<Bits> beat;
    beat.response = burst.response;
    beat.last = --burst.beats == 0;
    if (burst.response == hls::AxiResponse::kOkay) {
      std::memcpy(beat.data.lane, memory_.at(burst.address), kWordBytes);
      pacer_.charge(now, kWordBytes);
      bytes_ += kWordBytes;
    }
    pins.write(beat);
    burst.address += kWordBytes;
    if (beat.last) reads_.pop();
  }

  Fifo<Read> reads_;
  HostMemory memory_;
  Pacer pacer_;
  Cycle latency_;
  uint64_t bytes_ = 0;
};

}  // namespace tutti::sim
