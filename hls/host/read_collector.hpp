// Hands what AXI reads return to the engines that asked, a word a cycle. A header goes out with its
// first word, so that nothing downstream is held through the host's latency.
// From a failed word on it hands on nothing, so no result anywhere can be made from that word.
#pragma once

#include "hls/host/read_planner.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct ReadCollector : Kernel<ReadCollector<Bits>> {
  static constexpr uint32_t kReadsInFlight = 32;

  Stream<Setting> settings;
  Stream<PlannedRead, kReadsInFlight> planned;
  Stream<ReadBeat<Bits>> beats;
  PacketOutlet<Bits> readers[kReaders];
  Port<Incident> failures;
  Port<Incident> drained;

  void tick() {
    if (has_read_) deliver();
    if (!has_read_ && !planned.empty()) {
      read_ = planned.read();
      words_left_ = read_.header.words;
      has_read_ = true;
      announced_ = false;
    }
    if (!settings.empty()) discards_ |= settings.read().halts();
  }

 private:
  void deliver() {
    if (failures.full() || drained.full() || (!read_.refused && beats.empty())) return;
    if (read_.is_end) {
      drained.write({});
      has_read_ = false;
      return;
    }
    const bool fails = read_.refused || beats.peek().response != AxiResponse::kOkay;
    if (!fails && !discards_) {
      PacketOutlet<Bits>& out = readers[read_.reader];
      if (out.words.full() || (!announced_ && out.heads.full())) return;
      if (!announced_) out.heads.write(read_.header);
      out.words.write(beats.peek().data);
    }
    if (!read_.refused) beats.read();
    if (fails) failures.write({});
    discards_ |= fails;
    announced_ = true;
    has_read_ = words_left_ != 1;
    --words_left_;
  }

  PlannedRead read_;
  FrameWords words_left_;
  bool has_read_ = false;
  bool announced_ = false;
  bool discards_ = false;
};

}  // namespace hls
}  // namespace tutti
