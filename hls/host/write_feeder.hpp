// Feeds the AXI write channel with the beats of planned bursts, a beat a cycle, and watches the
// responses.
#pragma once

#include "hls/host/write_planner.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct WriteFeeder : Kernel<WriteFeeder<Bits>> {
  Stream<PlannedWrite, 4> planned;
  // A whole frame waits here for its HostWrite, while the one before leaves.
  Stream<Word<Bits>, 2 * kFrameWords> words[kDataWriters];
  Port<WriteBeat<Bits>> beats;
  Stream<WriteResponse> responses;
  Port<Incident> failures;

  void tick() {
    if (failures.full()) return;
    bool failed = !responses.empty() && responses.read().response != AxiResponse::kOkay;
    if (!planned.empty() && !beats.full()) failed |= feed(planned.peek());
    if (failed) failures.write({});
  }

 private:
  // Returns whether a refused burst ended.
  bool feed(const PlannedWrite& burst) {
    if (!burst.is_status && words[burst.writer].empty()) return false;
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
    if (beat.last) planned.read();
    return beat.last && burst.refused;
  }

  FrameWords count_ = 1;  // Of the next beat in its burst.
};

}  // namespace hls
}  // namespace tutti
