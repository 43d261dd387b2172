// Turns the engines' writes and completions into AXI bursts, taking the engines in turn and keeping
// each one's order: a completion reaches the host after the data before it. A write takes 3 cycles.
// An alarm is its last write.
#pragma once

#include "hls/common/round_robin.hpp"
#include "hls/host/dma.hpp"
#include "hls/interface/faults.hpp"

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
  // It tells the host that earlier data is there, so it waits until that is known.
  bool vouches = false;
  bool is_alarm = false;
  bool is_end = false;  // No burst, but the mark after a halted planner's last.
};

template <int Bits>
struct WritePlanner : Kernel<WritePlanner<Bits>> {
  Stream<Setting> settings;
  Stream<HostWrite, 4> writes[kWriters];
  Stream<Slot> started;
  Port<Burst> bursts;
  Port<PlannedWrite> planned;
  Port<Slot> retired;
  Port<EngineCounter> completed;

  void tick() {
    switch (step_) {
      case Step::kChoose: choose(); break;
      case Step::kLocate: locate(); break;
      case Step::kSend: send(); break;
      case Step::kEnded: break;
    }
    if (!settings.empty()) apply(settings.read());
    if (!started.empty()) start_times_.set(started.read(), clock_.now());
  }

 private:
  enum class Step : uint8_t { kChoose, kLocate, kSend, kEnded };
  static constexpr uint32_t kWordBytes = Word<Bits>::kBytes;
  static constexpr uint32_t kStatusBytes = kEntryStatus + 8 - kEntryCycles;

  bool completes() const { return write_.outcome != Outcome::kPending; }
  bool at_status() const { return completes() && write_.words == 0; }

  void apply(const Setting& setting) {
    cutter_.apply(setting);
    if (halted_) return;
    halted_ = setting.halts();
    owes_alarm_ = setting.address == reg::kAlarm;
    alarm_ = setting.value;
  }

  void end() {
    if (owes_alarm_) {
      write_ = completion(kAlarmQueue, 0, Outcome::kFault);
      write_.offset = alarm_;
      owes_alarm_ = false;
      step_ = Step::kLocate;
    } else if (!planned.full()) {
      PlannedWrite mark = plan();
      mark.is_end = true;
      planned.write(mark);
      step_ = Step::kEnded;
    }
  }

  void choose() {
    if (halted_) return end();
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
    if (bursts.full() || planned.full() || completed.full() || (retired.full() && !halted_)) return;
    if (cutter_.in_bounds()) bursts.write(cutter_.burst());
    planned.write(plan());
    if (at_status() && write_.outcome != Outcome::kRunning && write_.queue != kPutQueue &&
        !halted_) {
      retired.write(write_.queue);
    }
    if (at_status() && write_.outcome == Outcome::kDone) count_completion();
    if (cutter_.is_last()) {
      step_ = completes() && !at_status() ? Step::kLocate : Step::kChoose;
      write_.words = 0;
    }
    cutter_.advance();
  }

  void count_completion() {
    switch (static_cast<Writer>(turn_.chosen())) {
      case Writer::kBarrier: return completed.write(EngineCounter::kBarrier);
      case Writer::kReduction: return completed.write(EngineCounter::kReduction);
      case Writer::kMulticast: return completed.write(EngineCounter::kMulticast);
      case Writer::kPutSender: return completed.write(EngineCounter::kPut);
      default: return completed.write(EngineCounter::kExchange);
    }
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
    // Hosts announce longer puts with a put of one word.
    burst.vouches = at_status() || (static_cast<Writer>(turn_.chosen()) == Writer::kPutReceiver &&
                                    write_.words == 1);
    burst.is_alarm = write_.outcome == Outcome::kFault;

    burst.status = status::kOutcome.put(static_cast<uint32_t>(write_.outcome)) |
                   status::kNumber.put(write_.number) | status::kWords.put(write_.offset);
    burst.cycles = write_.queue >= kPutQueue ? 0 : clock_.now() - start_times_.get(write_.queue);
    return burst;
  }

  Step step_ = Step::kChoose;
  RoundRobin<kWriters> turn_;
  HostWrite write_;
  BurstCutter<Bits> cutter_;
  uint32_t alarm_ = 0;
  bool halted_ = false;
  bool owes_alarm_ = false;
  Clock clock_;
  Table<uint32_t, kGroupSlots> start_times_;
};

}  // namespace hls
}  // namespace tutti
