// Hands what AXI reads return to the engines that asked, a word a cycle. A header goes out with its
// first word, so that nothing downstream is held through the host's latency.
#pragma once

#include "hls/host/read_planner.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct ReadCollector : Kernel<ReadCollector<Bits>> {
  static constexpr uint32_t kReadsInFlight = 32;

  Stream<PlannedRead, kReadsInFlight> planned;
  Stream<ReadBeat<Bits>> beats;
  PacketOutlet<Bits> readers[kReaders];
  Port<Incident> failures;

  void tick() {
    if (has_read_) deliver();
    if (!has_read_ && !planned.empty()) {
      read_ = planned.read();
      words_left_ = read_.header.words;
      has_read_ = true;
      announced_ = false;
    }
  }

 private:
  void deliver() {
    PacketOutlet<Bits>& out = readers[read_.reader];
    if ((!read_.refused && beats.empty()) || out.words.full() || failures.full() ||
        (!announced_ && out.heads.full())) {
      return;
    }
    if (!announced_) out.heads.write(read_.header);
    if (read_.refused) {
      out.words.write({});
    } else {
      out.words.write(beats.read().data);
    }
    if (read_.refused || beats.peek().response != AxiResponse::kOkay) failures.write({});
    announced_ = true;
    has_read_ = words_left_ != 1;
    --words_left_;
  }

  PlannedRead read_;
  FrameWords words_left_;
  bool has_read_ = false;
  bool announced_ = false;
};

}  // namespace hls
}  // namespace tutti
