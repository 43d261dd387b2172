#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "hls/pins.hpp"
#include "sim/cycle.hpp"
#include "sim/fifo.hpp"
#include "sim/profile.hpp"
#include "sim/protocol_error.hpp"

namespace tutti::sim {

// The host's accesses to the card's AXI4-Lite slave. They reach it in order, and a read waits until
// every earlier write has been answered. The host has at most one read under way.
class RegisterLink {
 public:
  // What a failed read gives over PCIe.
  static constexpr uint32_t kFailedRead = 0xFFFFFFFF;

  struct Answer {
    Cycle time;  // At the host.
    uint32_t value;
  };

  explicit RegisterLink(const Profile& profile) {
    const Cycle read = profile.cycles(profile.register_read_ns);
    real_ = {.write = profile.cycles(profile.register_write_ns),
             .gap = profile.cycles(profile.register_write_gap_ns),
             .request = std::max<Cycle>(1, read / 2),
             .answer = read - read / 2};
    timing_ = real_;
  }

  void set_instant(bool instant) { timing_ = instant ? Timing{} : real_; }
  Cycle answer_latency() const { return timing_.answer; }
  uint64_t writes() const { return writes_; }

  // These two return the cycle in which the access reaches the pins.
  Cycle write(Cycle now, uint32_t offset, uint32_t value) {
    last_write_ = std::max(now + timing_.write, writes_ == 0 ? 0 : last_write_ + timing_.gap);
    ++writes_;
    accesses_.push() = {last_write_, offset, value, /*is_read=*/false};
    return last_write_;
  }
  Cycle read(Cycle now, uint32_t offset) {
    const Cycle arrival = std::max(now + timing_.request, last_write_);
    answer_.reset();
    accesses_.push() = {arrival, offset, 0, /*is_read=*/true};
    return arrival;
  }
  // To the last read, once it has left the card.
  const std::optional<Answer>& answer() const { return answer_; }

  // The first cycle in which serve() has work, unless the card acts before then.
  template <class Pins>
  Cycle next_activity(const Pins& pins) const {
    if (!pins.lite_write_response.empty() || !pins.lite_read_data.empty()) return 0;
    return !accesses_.empty() && takes_next(pins) ? accesses_.front().arrival : kNever;
  }

  // Whether it used a pin. An answer does not overtake DMA writes that show until `writes_done`.
  template <class Pins>
  bool serve(Pins& pins, Cycle now, Cycle writes_done) {
    bool used = false;
    if (!pins.lite_write_response.empty()) {
      if (unanswered_writes_ == 0) throw ProtocolError("it answered a register write twice");
      pins.lite_write_response.read();
      --unanswered_writes_;
      used = true;
    }
    if (!pins.lite_read_data.empty()) {
      if (!reading_) throw ProtocolError("it answered a register read twice");
      const hls::LiteReadData& data = pins.lite_read_data.read();
      answer_ = {std::max(now + timing_.answer, writes_done),
                 data.response == hls::AxiResponse::kOkay ? data.data : kFailedRead};
      reading_ = false;
      used = true;
    }
    if (accesses_.empty() || accesses_.front().arrival > now || !takes_next(pins)) return used;

    const Access& access = accesses_.front();
    if (access.is_read) {
      pins.lite_read_address.write({access.offset});
      reading_ = true;
    } else {
      pins.lite_write_address.write({access.offset});
      pins.lite_write_data.write({access.value, kAllBytes});
      ++unanswered_writes_;
    }
    accesses_.pop();
    return true;
  }

  // The same two for a card that has stopped.
  Cycle next_arrival() const { return accesses_.empty() ? kNever : accesses_.front().arrival; }
  void serve_nobody(Cycle now) {
    if (next_arrival() > now) return;
    if (accesses_.front().is_read) answer_ = {now + timing_.answer, kFailedRead};
    accesses_.pop();
  }

 private:
  static constexpr uint32_t kAllBytes = 0xF;

  struct Timing {
    Cycle write = 1;
    Cycle gap = 1;
    Cycle request = 1;
    Cycle answer = 1;
  };
  struct Access {
    Cycle arrival;
    uint32_t offset;
    uint32_t value;
    bool is_read;
  };

  template <class Pins>
  bool takes_next(const Pins& pins) const {
    if (accesses_.front().is_read) return unanswered_writes_ == 0 && !pins.lite_read_address.full();
    return !pins.lite_write_address.full() && !pins.lite_write_data.full();
  }

  Fifo<Access> accesses_;
  Timing timing_;
  Timing real_;
  Cycle last_write_ = 0;
  uint64_t writes_ = 0;
  uint64_t unanswered_writes_ = 0;
  bool reading_ = false;
  std::optional<Answer> answer_;
};

}  // namespace tutti::sim
