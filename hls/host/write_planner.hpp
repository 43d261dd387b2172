// Turns the engines' writes and completions into AXI bursts, taking the engines in turn and keeping
// each one's order: a completion reaches the host after the data before it. A write takes 3 cycles.
#pragma once

#include "hls/common/round_robin.hpp"
#include "hls/host/dma.hpp"

namespace tutti {
namespace hls {

// Those before kPutSender write data or results; the others only complete.
enum class Writer : uint8_t {
  kBarrier,
  kMulticast,
  kPutReceiver,
  kExchange,
  kReduction,
  kPutSender,
  kDispatcher
};
constexpr int kDataWriters = 5;
constexpr int kWriters = 7;

// The beats of one burst.
struct PlannedWrite {
  uint64_t status = 0;
  uint32_t cycles = 0;
  UInt<index_bits(kDataWriters)> writer;
  FrameWords words;
  TailBytes tail_bytes;
  Receipt receipt;
  bool is_status = false;
  bool refused = false;  // Outside the job's memory: no address was sent.
};

template <int Bits>
struct WritePlanner : Kernel<WritePlanner<Bits>> {
  Stream<Setting> settings;
  Stream<HostWrite, 4> writes[kWriters];
  Stream<Slot> started;
  Stream<Incident> first_fault;
  Port<Burst> bursts;
  Port<PlannedWrite> planned;
  Port<Slot> retired;

  void tick() {
    switch (step_) {
      case Step::kChoose: choose(); break;
      case Step::kLocate: locate(); break;
      case Step::kSend: send(); break;
    }
    if (!settings.empty()) cutter_.apply(settings.read());
    if (!started.empty()) start_times_.set(started.read(), clock_.now());
    if (!first_fault.empty()) faulty_ |= first_fault.read().happened;
  }

 private:
  enum class Step : uint8_t { kChoose, kLocate, kSend };
  static constexpr uint32_t kWordBytes = Word<Bits>::kBytes;
  static constexpr uint32_t kStatusBytes = kEntryStatus + 8 - kEntryCycles;

  bool completes() const { return write_.outcome != Outcome::kPending; }
  bool at_status() const { return completes() && write_.words == 0; }

  void choose() {
    const UInt<kWriters> asking = offering(writes);
    if (asking == 0) return;
    write_ = writes[turn_.choose(asking)].read();
    step_ = Step::kLocate;
  }

  void locate() {
    const uint32_t entry =
        (completion_entry(write_.queue, write_.number) + (at_status() ? kEntryCycles : 0)) /
        kWordBytes;
    cutter_.start(completes() ? entry : write_.offset, completes() ? FrameWords{1} : write_.words);
    step_ = Step::kSend;
  }

  void send() {
    if (bursts.full() || planned.full() || retired.full()) return;
    if (cutter_.in_bounds()) bursts.write(cutter_.burst());
    planned.write(plan());
    faulty_ |= !cutter_.in_bounds();
    if (at_status() && write_.outcome != Outcome::kRunning && write_.queue != kPutQueue) {
      retired.write(write_.queue);
    }
    if (cutter_.is_last()) {
      step_ = completes() && !at_status() ? Step::kLocate : Step::kChoose;
      write_.words = 0;
    }
    cutter_.advance();
  }

  PlannedWrite plan() const {
    PlannedWrite burst;
    burst.writer = turn_.chosen();
    burst.words = cutter_.burst_words();
    burst.refused = !cutter_.in_bounds();
    burst.is_status = at_status();
    burst.receipt = write_.receipt;
    burst.receipt.wanted &= cutter_.is_last();
    const uint32_t data_tail =
        !completes() && cutter_.is_last() ? uint32_t{write_.tail_bytes} : kWordBytes;
    burst.tail_bytes = at_status() ? kStatusBytes : data_tail;

    const Outcome outcome =
        faulty_ && write_.outcome == Outcome::kDone ? Outcome::kFault : write_.outcome;
    burst.status = status::kOutcome.put(static_cast<uint32_t>(outcome)) |
                   status::kNumber.put(write_.number) | status::kWords.put(write_.offset);
    burst.cycles = write_.queue == kPutQueue ? 0 : clock_.now() - start_times_.get(write_.queue);
    return burst;
  }

  Step step_ = Step::kChoose;
  RoundRobin<kWriters> turn_;
  HostWrite write_;
  BurstCutter<Bits> cutter_;
  bool faulty_ = false;
  Clock clock_;
  Table<uint32_t, kGroupSlots> start_times_;
};

}  // namespace hls
}  // namespace tutti
