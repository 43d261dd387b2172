// The windows of an engine's flows. It stores a word a cycle and reads one a cycle, independently,
// so packets drain whatever the reader waits for. Data for no running command is dropped.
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
    const bool on_edge = next_.edge < kFlowEdges;
    event_ = {next_.sequence, next_.position + next_.words,
              next_.slot,     next_.generation,
              next_.edge,     next_.signal};
    if (next_.words == 0 && !is_data && on_edge) events.write(event_);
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
    if (wanted_) words_.write(index, word);
    if (ends && wanted_) events.write(event_);
    if (ends && !wanted_) stale.write({});
    return ends;
  }

  void read_word() {
    if (has_word_ && !operands.full()) {
      operands.write({words_.data(), word_pass_});
      has_word_ = false;
    }
    bool exhausted = read_.left == 0;
    if (!has_word_ && !exhausted) {
      exhausted = read_.left == 1;
      words_.read(read_.next());
      word_pass_ = span_pass_;
      has_word_ = true;
    }
    if (exhausted && !spans.empty()) {
      const Span& span = spans.read();
      read_ = {span.window.base_of(span.edge), span.window.mask, span.position, span.words};
      span_pass_ = span.pass;
    }
  }

  Ram<Word<Bits>, kBufferWords> words_;
  Table<Landing, kGroupSlots> landings_;

  RoundRobin<Inputs> turn_;
  Header next_;
  bool has_next_ = false;
  Cursor store_;
  FlowEvent event_;
  UInt<index_bits(Inputs)> input_;
  bool wanted_ = false;

  Cursor read_;
  FoldPass span_pass_;
  FoldPass word_pass_;
  bool has_word_ = false;
};

}  // namespace hls
}  // namespace tutti
