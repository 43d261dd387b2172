// Passes blocks from the router and the switch to host memory, a word a cycle, and never outside
// their command's landing. Memory always has room, so these packets always drain.
// A completion passes through here too and closes the landing, so no block is written after it.
#pragma once

#include "hls/common/round_robin.hpp"
#include "hls/exchange/exchange.hpp"
#include "hls/host/dma.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct ExchangeReceiver : Kernel<ExchangeReceiver<Bits>> {
  static constexpr int kFromRouter = 0;
  static constexpr int kFromSwitch = 1;

  Stream<Setting> settings;
  Stream<BlockLanding> landings;
  // A place for every group, because the ledger's receipts come from the host writer.
  Stream<ExchangeEnd, kGroupSlots> ends;
  // A few words wait, so that the next header can be looked up while this packet ends.
  PacketInlet<Bits, 2, 8> packets[2];
  Outlet<HostWrite, Bits> host;
  Port<Receipt> unwritten;  // For a block that ends with nothing to write.
  Port<Incident> stale;
  Port<Incident> misplaced;

  void tick() {
    const bool completes = !has_packet_ && !ends.empty() && landings.empty() && !host.heads.full();
    if (completes || !landings.empty()) {
      BlockLanding landing = landings.peek();
      landing.open &= !completes;
      landings_.set(completes ? ends.peek().slot : landings.read().slot, landing);
    }
    if (has_packet_) {
      has_packet_ = !pass_word();
    } else if (completes) {
      complete(ends.read());
    }
    if (!has_packet_ && has_next_ && ends.empty()) locate();
    if (!has_next_) choose();
    if (!settings.empty()) {
      const Setting& setting = settings.read();
      if (setting.address == reg::kNode) node_ = setting.value;
    }
  }

 private:
  void complete(const ExchangeEnd& end) {
    HostWrite write =
        completion(end.slot, end.number, end.cancelled ? Outcome::kClosedGroup : Outcome::kDone);
    write.offset = end.echo;
    host.heads.write(write);
  }

  void choose() {
    const uint32_t asking =
        uint32_t{!packets[0].heads.empty()} | uint32_t{!packets[1].heads.empty()} << 1U;
    has_next_ = asking != 0;
    if (has_next_) next_ = packets[turn_.choose(asking)].heads.read();
  }

  void locate() {
    const BlockLanding& landing = landings_.get(next_.slot);
    is_current_ = landing.open && landing.number == next_.sequence &&
                  landing.generation == next_.generation &&
                  (next_.signal == Signal::kData || next_.signal == Signal::kTail);
    // The switch goes by its table alone, so a wrong table or program brings other cards' blocks.
    fits_ = uint64_t{next_.position} + next_.words <= landing.words &&
            is_count(next_.tail_bytes, Word<Bits>::kBytes) &&
            (turn_.chosen() == kFromRouter || next_.node == node_);
    write_.offset = landing.offset + next_.position;
    write_.words = next_.words;
    write_.tail_bytes = next_.tail_bytes;
    write_.receipt = {next_.slot, next_.signal == Signal::kTail, next_.edge != 0};
    words_left_ = next_.words;
    input_ = turn_.chosen();
    has_packet_ = true;
    has_next_ = false;
  }

  // Returns whether the packet has ended.
  bool pass_word() {
    if (host.heads.full() || host.words.full() || unwritten.full() || stale.full() ||
        misplaced.full()) {
      return false;
    }
    const bool writes = is_current_ && fits_ && write_.words != 0;
    const bool is_last = words_left_ <= 1;
    if (words_left_ != 0) {
      if (packets[input_].words.empty()) return false;
      const Word<Bits>& word = packets[input_].words.read();
      if (writes) host.words.write(word);
      --words_left_;
    }
    if (!is_last) return false;
    if (writes) host.heads.write(write_);
    if (write_.words == 0 && is_current_ && write_.receipt.wanted) unwritten.write(write_.receipt);
    if (!is_current_) stale.write({});
    if (is_current_ && !fits_ && write_.words != 0) misplaced.write({});
    return true;
  }

  Table<BlockLanding, kGroupSlots> landings_;
  NodeAddress node_;
  RoundRobin<2> turn_;
  Header next_;
  bool has_next_ = false;

  HostWrite write_;
  FrameWords words_left_;
  UInt<1> input_;
  bool has_packet_ = false;
  bool is_current_ = false;
  bool fits_ = false;
};

}  // namespace hls
}  // namespace tutti
