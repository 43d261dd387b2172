// Carries out a scheduler's actions in order. A move takes a cycle for each word, and feeds the
// network and the host at once; any other action takes one cycle.
#pragma once

#include "hls/flow/flow.hpp"
#include "hls/host/dma.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct FlowSender : Kernel<FlowSender<Bits>> {
  Stream<FlowAction, 4> actions;
  Stream<Operand<Bits>> operands;
  PacketOutlet<Bits> network;
  Outlet<HostWrite, Bits> host;
  Port<HostRead> reads;

  void tick() {
    const bool was_moving = words_left_ != 0;
    if (was_moving && !move_word()) return;
    if (actions.empty()) return;
    // The move that has just ended may have used the port to the host.
    if (was_moving && actions.peek().kind == ActionKind::kReport) return;
    if (begin(actions.peek())) actions.read();
  }

 private:
  // Returns whether the move has ended.
  bool move_word() {
    if (operands.empty() || (to_network_ && network.words.full()) ||
        (to_host_ && (host.heads.full() || host.words.full()))) {
      return false;
    }
    const Word<Bits>& word = operands.read().word;
    const bool ends = words_left_ == 1;
    if (to_network_) network.words.write(word);
    if (to_host_) host.words.write(word);
    if (to_host_ && ends) host.heads.write(write_);
    --words_left_;
    return ends;
  }

  bool begin(const FlowAction& action) {
    const Header& header = action.header;
    if (action.kind == ActionKind::kRead) {
      if (reads.full()) return false;
      reads.write({header, action.host_offset});
      return true;
    }
    if (action.kind == ActionKind::kReport) {
      if (host.heads.full()) return false;
      const Outcome ending = action.cancelled ? Outcome::kClosedGroup : Outcome::kDone;
      HostWrite report =
          completion(action.slot, header.sequence, action.finished ? ending : Outcome::kRunning);
      report.offset = header.position;
      host.heads.write(report);
      return true;
    }
    if (action.kind == ActionKind::kSignal || action.to_network) {
      if (network.heads.full()) return false;
      network.heads.write(header);
    }
    words_left_ = header.words;
    to_network_ = action.to_network;
    to_host_ = action.to_host;
    write_.offset = action.host_offset;
    write_.words = header.words;
    write_.tail_bytes = header.tail_bytes;
    return true;
  }

  FrameWords words_left_;
  bool to_network_ = false;
  bool to_host_ = false;
  HostWrite write_;
};

}  // namespace hls
}  // namespace tutti
