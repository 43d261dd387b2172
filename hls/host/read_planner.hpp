// Turns the engines' reads of host memory into AXI bursts, taking the engines in turn. It runs
// ahead of the data by as many reads as the collector's queue holds. A read takes 3 cycles.
#pragma once

#include "hls/common/round_robin.hpp"
#include "hls/host/dma.hpp"

namespace tutti {
namespace hls {

enum class Reader : uint8_t { kFetcher, kReduction, kMulticast, kPut, kProgram, kExchange };
constexpr int kReaders = 6;

struct PlannedRead {
  Header header;
  UInt<index_bits(kReaders)> reader;
  bool refused = false;  // Outside the job's memory: no burst was sent.
  bool is_end = false;   // No read, but the mark after a halted planner's last.
};

template <int Bits>
struct ReadPlanner : Kernel<ReadPlanner<Bits>> {
  Stream<Setting> settings;
  Stream<HostRead, 4> reads[kReaders];
  Port<Burst> bursts;
  Port<PlannedRead> planned;

  void tick() {
    switch (step_) {
      case Step::kChoose: choose(); break;
      case Step::kLocate: locate(); break;
      case Step::kSend: send(); break;
      case Step::kEnded: break;
    }
    if (settings.empty()) return;
    halted_ |= settings.peek().halts();
    cutter_.apply(settings.read());
  }

 private:
  enum class Step : uint8_t { kChoose, kLocate, kSend, kEnded };

  void end() {
    if (planned.full()) return;
    planned.write({read_.header, turn_.chosen(), true, true});
    step_ = Step::kEnded;
  }

  void choose() {
    if (halted_) return end();
    const UInt<kReaders> asking = offering(reads);
    if (asking == 0) return;
    read_ = reads[turn_.choose(asking)].read();
    step_ = Step::kLocate;
  }

  void locate() {
    cutter_.start(read_.offset, read_.header.words);
    step_ = Step::kSend;
  }

  void send() {
    if (bursts.full() || planned.full()) return;
    if (cutter_.in_bounds()) bursts.write(cutter_.burst());
    if (cutter_.is_last()) {
      planned.write({read_.header, turn_.chosen(), !cutter_.in_bounds(), false});
      step_ = Step::kChoose;
    }
    cutter_.advance();
  }

  Step step_ = Step::kChoose;
  RoundRobin<kReaders> turn_;
  HostRead read_;
  BurstCutter<Bits> cutter_;
  bool halted_ = false;
};

}  // namespace hls
}  // namespace tutti
