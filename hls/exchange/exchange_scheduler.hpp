// Walks the groups' programs, and asks the host for their blocks a frame at a time, as far ahead as
// the send buffer holds, across steps and phases. A frame takes 2 cycles and a step 2 more. Groups
// take turns, and one that waits for its members or for a relayed block is put aside.
#pragma once

#include "hls/common/round_robin.hpp"
#include "hls/exchange/exchange.hpp"
#include "hls/exchange/step_cache.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct ExchangeScheduler : Kernel<ExchangeScheduler<Bits>> {
  Stream<Program> programs;
  Stream<Slot> openings;
  Stream<Slot> relayed;
  Port<HostRead> page_reads;
  PacketInlet<Bits> pages;
  Port<HostRead> reads;
  Port<Departure> departures;
  Stream<FrameWords> sent_words;
  Port<PhaseRun> runs;

  void tick() {
    switch (stage_) {
      case Stage::kIdle: choose(); break;
      case Stage::kLoad: load(); break;
      case Stage::kFind: find_step(); break;
      case Stage::kFetch: fetch_page(); break;
      case Stage::kFill: stage_ = cache_.fill(pages) ? Stage::kFind : Stage::kFill; break;
      case Stage::kBegin: begin_step(); break;
      case Stage::kCut: cut_frame(); break;
      case Stage::kSend: send_frame(); break;
      case Stage::kEnd: end_program(); break;
      case Stage::kLeave: leave(); break;
    }
    if (!sent_words.empty()) sent_ += sent_words.read();
    take_news();
  }

 private:
  enum class Stage : uint8_t {
    kIdle,
    kLoad,
    kFind,
    kFetch,
    kFill,
    kBegin,
    kCut,
    kSend,
    kEnd,
    kLeave
  };
  using StepWords = UInt<exchange_step::kWords.width>;
  using BufferCount = UInt<index_bits(2 * kSendBufferWords)>;
  // Long enough to be worth fetching a page for.
  static constexpr uint32_t kFramesInATurn = 32;

  struct Progress {
    StepCount step;
    StepWords words;  // Of that step.
    StepCount waits;  // Steps that have had their relayed block.
  };

  // What has happened since the program came.
  struct News {
    StepCount relays;
    bool cancelled = false;
  };

  Slot slot() const { return turn_.chosen(); }

  void take_news() {
    const bool is_order = !programs.empty();
    const bool is_new = is_order && !programs.peek().is_cancel;
    if (is_order || !relayed.empty()) {
      const Slot group = is_order ? programs.read().run.slot : relayed.read();
      const News& old = news_.get(group);
      news_.set(group, is_new ? News{} : News{old.relays + 1, old.cancelled || is_order});
      changed_ |= bit_at(group);
    }
    if (is_new) {
      const Program& program = programs.peek();
      programs_.set(program.run.slot, program);
      new_ |= bit_at(program.run.slot);
      running_ |= bit_at(program.run.slot);
      open_ &= ~bit_at(program.run.slot);
    } else if (!openings.empty() && !runs.full()) {
      const Slot group = openings.read();
      if (programs_.get(group).scheduled) runs.write(programs_.get(group).run);
      open_ |= bit_at(group);
      changed_ |= bit_at(group);
    }
  }

  void choose() {
    const uint64_t runnable = running_ & changed_;
    if (runnable == 0) return;
    turn_.choose(runnable);
    stage_ = Stage::kLoad;
  }

  // A program that is not open yet is visited too, so that its first page comes meanwhile.
  void load() {
    if (new_.bit(slot())) cache_.forget();
    program_ = programs_.get(slot());
    progress_ = new_.bit(slot()) ? Progress{} : saved_.get(slot());
    is_open_ = open_.bit(slot());
    new_ &= ~bit_at(slot());
    changed_ &= ~bit_at(slot());
    frames_ = 0;
    stage_ = Stage::kFind;
  }

  void find_step() {
    step_ = cache_.step(progress_.step);
    if (progress_.step == program_.steps || news_.get(slot()).cancelled) {
      stage_ = is_open_ ? Stage::kEnd : Stage::kLeave;
    } else if (!cache_.holds(slot(), progress_.step)) {
      stage_ = Stage::kFetch;
    } else {
      stage_ = is_open_ ? Stage::kBegin : Stage::kLeave;
    }
  }

  void fetch_page() {
    if (page_reads.full()) return;
    page_reads.write(cache_.request(slot(), program_, progress_.step));
    stage_ = Stage::kFill;
  }

  void begin_step() {
    const bool waits = exchange_step::kWaits.get(step_.peer) != 0;
    words_left_ = exchange_step::kWords.get(step_.size) - progress_.words;
    stage_ = waits && news_.get(slot()).relays == progress_.waits ? Stage::kLeave : Stage::kCut;
  }

  void cut_frame() {
    ends_step_ = words_left_ <= kFrameWords;
    frame_words_ = ends_step_ ? uint32_t{words_left_} : kFrameWords;
    if (BufferCount{asked_ - sent_} <= kSendBufferWords - kFrameWords) stage_ = Stage::kSend;
  }

  void send_frame() {
    if (reads.full() || departures.full()) return;
    Header header = header_for(step_.peer, Engine::kExchange);
    header.position = step_.position + progress_.words;
    header.sequence = program_.number;
    header.signal = ends_step_ ? Signal::kTail : Signal::kData;
    header.channel = program_.scheduled ? kScheduledChannel : 0;
    header.words = frame_words_;
    header.tail_bytes = ends_step_ ? exchange_step::kTailBytes.get(step_.size) : Word<Bits>::kBytes;
    header.edge = exchange_step::kRelayed.get(step_.peer);
    departures.write({header, slot(), false});
    if (frame_words_ != 0) reads.write({header, step_.source + progress_.words});
    asked_ += frame_words_;

    words_left_ -= kFrameWords;
    progress_.words = ends_step_ ? 0 : progress_.words + kFrameWords;
    if (ends_step_) ++progress_.step;
    if (ends_step_) progress_.waits += exchange_step::kWaits.get(step_.peer);
    stage_ = ends_step_ ? Stage::kFind : Stage::kCut;
    if (frames_ == kFramesInATurn - 1) {
      changed_ |= bit_at(slot());
      stage_ = Stage::kLeave;
    }
    ++frames_;
  }

  void end_program() {
    if (departures.full()) return;
    departures.write({{}, slot(), true});
    running_ &= ~bit_at(slot());
    stage_ = Stage::kIdle;
  }

  void leave() {
    saved_.set(slot(), progress_);
    stage_ = Stage::kIdle;
  }

  Table<Program, kGroupSlots> programs_;
  Table<Progress, kGroupSlots> saved_;
  Table<News, kGroupSlots> news_;
  UInt<kGroupSlots> running_;
  UInt<kGroupSlots> open_;
  UInt<kGroupSlots> new_;
  UInt<kGroupSlots> changed_;
  RoundRobin<kGroupSlots> turn_;
  StepCache<Bits> cache_;
  BufferCount asked_;
  BufferCount sent_;

  // The visit.
  Stage stage_ = Stage::kIdle;
  Program program_;
  Progress progress_;
  ExchangeStep step_;
  StepWords words_left_;
  FrameWords frame_words_;
  UInt<index_bits(kFramesInATurn)> frames_;
  bool is_open_ = false;
  bool ends_step_ = false;
};

}  // namespace hls
}  // namespace tutti
