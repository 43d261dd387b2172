// Feeds the AXI write channel with the beats of planned bursts, a beat a cycle, and watches the
// responses. Only a response shows that a later read will see the data, so receipts follow them.
#pragma once

#include "hls/host/write_planner.hpp"

namespace tutti {
namespace hls {

struct FedBurst {
  Receipt receipt;
  bool refused = false;
};

template <int Bits>
struct WriteFeeder : Kernel<WriteFeeder<Bits>> {
  Stream<PlannedWrite, 4> planned;
  // A whole frame waits here for its HostWrite, while the one before leaves.
  Stream<Word<Bits>, 2 * kFrameWords> words[kDataWriters];
  Port<WriteBeat<Bits>> beats;
  Stream<WriteResponse> responses;
  Port<Incident> failures;
  Port<Receipt> receipts;
  // Joined to each other: the bursts that have been fed and not answered.
  Port<FedBurst> fed_out;
  Stream<FedBurst, 64> fed_in;

  void tick() {
    if (!fed_in.empty() && !failures.full() && !receipts.full()) answer(fed_in.peek());
    if (!planned.empty() && !beats.full() && !fed_out.full()) feed(planned.peek());
  }

 private:
  void answer(const FedBurst& burst) {
    if (!burst.refused && responses.empty()) return;
    if (burst.refused || responses.read().response != AxiResponse::kOkay) failures.write({});
    if (burst.receipt.wanted) receipts.write(burst.receipt);
    fed_in.read();
  }

  void feed(const PlannedWrite& burst) {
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
    if (!burst.refused) beats.write(beat);
    count_ = beat.last ? 1 : count_ + 1;
    if (!beat.last) return;
    fed_out.write({burst.receipt, burst.refused});
    planned.read();
  }

  FrameWords count_ = 1;  // Of the next beat in its burst.
};

}  // namespace hls
}  // namespace tutti
