// Feeds the AXI write channel with the beats of planned bursts, a beat a cycle, and watches the
// responses. Only a response shows that a later read will see the data, so receipts follow them.
// So do completions. Once a write has failed, only the alarm's bytes are written.
#pragma once

#include "hls/host/write_planner.hpp"

namespace tutti {
namespace hls {

struct FedBurst {
  Receipt receipt;
  bool refused = false;
  bool is_status = false;
  bool is_end = false;
};

template <int Bits>
struct WriteFeeder : Kernel<WriteFeeder<Bits>> {
  static constexpr uint32_t kBurstsInFlight = 64;

  Stream<Setting> settings;
  Stream<PlannedWrite, 4> planned;
  // A whole frame waits here for its HostWrite, while the one before leaves.
  Stream<Word<Bits>, 2 * kFrameWords> words[kDataWriters];
  Port<WriteBeat<Bits>> beats;
  Stream<WriteResponse> responses;
  Port<Incident> failures;
  Port<Receipt> receipts;
  Port<Incident> drained;
  // Joined to each other: the bursts that have been fed and not answered.
  Port<FedBurst> fed_out;
  Stream<FedBurst, kBurstsInFlight> fed_in;

  void tick() {
    if (!planned.empty() && !beats.full() && !fed_out.full()) feed(planned.peek());
    if (!fed_in.empty() && !failures.full() && !drained.full()) answer(fed_in.peek());
    if (!settings.empty()) halted_ |= settings.read().halts();
  }

 private:
  using BurstCount = UInt<index_bits(4 * kBurstsInFlight)>;

  void answer(const FedBurst& burst) {
    if (burst.is_end) {
      drained.write({});
    } else {
      if ((!burst.refused && responses.empty()) || (receipts.full() && !halted_)) return;
      const bool fails = burst.refused || responses.read().response != AxiResponse::kOkay;
      if (fails) failures.write({});
      failed_ |= fails;
      if (burst.receipt.wanted && !failed_ && !halted_) receipts.write(burst.receipt);
      if (!burst.is_status) ++data_answered_;
    }
    fed_in.read();
  }

  void feed(const PlannedWrite& burst) {
    if (burst.is_end) return end(burst);
    if (burst.vouches && data_fed_ != data_answered_) return;
    if (!burst.is_status && words[burst.writer].empty()) return;
    WriteBeat<Bits> beat;
    if (burst.is_status) {
      beat.data.lane[0] = burst.cycles;
      beat.data.lane[1] = burst.status;
    } else {
      beat.data = words[burst.writer].read();
    }
    beat.last = count_ == burst.words;
    beat.strobe = beat.last ? low_mask(burst.tail_bytes) : ~uint64_t{0};
    if (failed_ && !burst.is_alarm) beat.strobe = 0;
    if (!burst.refused) beats.write(beat);
    count_ = beat.last ? 1 : count_ + 1;
    if (!beat.last) return;
    if (!burst.is_status) ++data_fed_;
    end(burst);
  }

  void end(const PlannedWrite& burst) {
    fed_out.write({burst.receipt, burst.refused, burst.is_status, burst.is_end});
    planned.read();
  }

  FrameWords count_ = 1;  // Of the next beat in its burst.
  BurstCount data_fed_;
  BurstCount data_answered_;
  bool failed_ = false;
  bool halted_ = false;
};

}  // namespace hls
}  // namespace tutti
