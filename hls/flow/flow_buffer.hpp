// The windows of an engine's flows. It stores a word a cycle and reads one a cycle, independently,
// so packets drain whatever the reader waits for. Data for no running command is dropped.
//
// Each word is stored with its group, in bits that the block RAMs have to spare. So windows that
// overlap are found out when a flow reads another's word, and at no cost in time.
#pragma once

#include "hls/common/round_robin.hpp"
#include "hls/flow/flow.hpp"

namespace tutti {
namespace hls {

template <int Bits, int Inputs>
struct FlowBuffer : Kernel<FlowBuffer<Bits, Inputs>> {
  Stream<Landing> landings;
  // A few words wait, so that the next header can be looked up while this packet ends.
  PacketInlet<Bits, 2, 8> packets[Inputs];
  Port<FlowEvent> events;
  Port<Incident> stale;
  Stream<Span, 4> spans;
  Port<Operand<Bits>> operands;
  Port<Incident> overlaps;

  void tick() {
    if (!events.full() && !stale.full()) {
      const bool was_storing = store_.left != 0;
      const bool ends = was_storing && store_word();
      if (has_next_ && (!was_storing || (ends && next_.words != 0))) begin_packet();
    }
    if (!has_next_) choose_packet();
    if (!landings.empty()) {
      const Landing& landing = landings.read();
      landings_.set(landing.slot, landing);
    }
    read_word();
  }

 private:
  struct Cell {
    Word<Bits> word;
    Slot slot;
  };
  // How to treat the words of a span.
  struct Use {
    FoldPass pass;
    Slot slot;
    bool is_blank = false;
  };
  // A run of words in a window.
  struct Cursor {
    BufferIndex base;
    BufferIndex mask;
    BufferIndex position;
    FrameWords left;

    BufferIndex next() {
      const BufferIndex index = base + (position & mask);
      ++position;
      --left;
      return index;
    }
  };

  void choose_packet() {
    uint32_t asking = 0;
    for (int input = 0; input < Inputs; ++input) {
      asking |= uint32_t{!packets[input].heads.empty()} << input;
    }
    has_next_ = asking != 0;
    if (has_next_) next_ = packets[turn_.choose(asking) % Inputs].heads.read();
  }

  void begin_packet() {
    const Landing& landing = landings_.get(next_.slot);
    const bool is_data = next_.signal == Signal::kData;
    const bool is_signal = next_.signal == Signal::kOffer || next_.signal == Signal::kGrant;
    // Of two inputs, the second is the host's, and no peer may speak for it.
    const bool on_edge =
        Inputs == 1 ? next_.edge < kFlowEdges : next_.edge < kPeerEdges || turn_.chosen() == 1;
    event_ = {next_.sequence, next_.position + next_.words,
              next_.slot,     next_.generation,
              next_.edge,     next_.signal,
              next_.position};
    if (next_.words == 0 && is_signal && next_.edge < kPeerEdges) {
      events.write(event_);
    } else if (next_.words == 0) {
      stale.write({});
    }
    wanted_ = is_data && on_edge && landing.sources.bit(next_.edge) &&
              landing.number == next_.sequence && landing.generation == next_.generation;
    store_ = {landing.window.base_of(next_.edge), landing.window.mask, next_.position, next_.words};
    input_ = turn_.chosen();
    has_next_ = false;
  }

  // Returns whether the packet has ended.
  bool store_word() {
    auto& words = packets[input_ % Inputs].words;
    if (words.empty()) return false;
    const bool ends = store_.left == 1;
    const BufferIndex index = store_.next();
    const Word<Bits>& word = words.read();
    if (wanted_) cells_.write(index, {word, event_.slot});
    if (ends && wanted_) events.write(event_);
    if (ends && !wanted_) stale.write({});
    return ends;
  }

  void read_word() {
    const bool is_foreign = cells_.data().slot != word_use_.slot && !word_use_.is_blank;
    if (has_word_ && !is_foreign && !operands.full()) {
      operands.write({cells_.data().word, word_use_.pass});
      has_word_ = false;
    }
    // A foreign word stays here until the reset, or a completion could get ahead of the alarm.
    if (has_word_ && is_foreign && !has_reported_ && !overlaps.full()) {
      overlaps.write({});
      has_reported_ = true;
    }
    bool exhausted = read_.left == 0;
    if (!has_word_ && !exhausted) {
      exhausted = read_.left == 1;
      cells_.read(read_.next());
      word_use_ = span_use_;
      has_word_ = true;
    }
    if (exhausted && !spans.empty()) {
      const Span& span = spans.read();
      read_ = {span.window.base_of(span.edge), span.window.mask, span.position, span.words};
      span_use_ = {span.pass, span.slot, span.is_blank};
    }
  }

  Ram<Cell, kBufferWords> cells_;
  Table<Landing, kGroupSlots> landings_;

  RoundRobin<Inputs> turn_;
  Header next_;
  bool has_next_ = false;
  Cursor store_;
  FlowEvent event_;
  UInt<index_bits(Inputs)> input_;
  bool wanted_ = false;

  Cursor read_;
  Use span_use_;
  Use word_use_;
  bool has_word_ = false;
  bool has_reported_ = false;
};

}  // namespace hls
}  // namespace tutti
