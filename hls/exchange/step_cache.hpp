// One page of one group's program: as many steps as a frame holds.
#pragma once

#include "hls/exchange/exchange.hpp"
#include "hls/host/dma.hpp"

namespace tutti {
namespace hls {

// Part of a kernel.
template <int Bits>
class StepCache {
 public:
  bool holds(Slot slot, StepCount step) const {
    return valid_ && slot == slot_ && step / kPageSteps == page_;
  }
  ExchangeStep step(StepCount number) const {
    const Word<Bits>& word = words_.get(number / kWordSteps % kFrameWords);
    const uint64_t low = word.lane[number % kWordSteps * 2];
    const uint64_t high = word.lane[number % kWordSteps * 2 + 1];
    return {static_cast<uint32_t>(low), static_cast<uint32_t>(low >> 32U),
            static_cast<uint32_t>(high), static_cast<uint32_t>(high >> 32U)};
  }
  void forget() { valid_ = false; }

  // The read that brings a step's page. fill() must then take all of it.
  HostRead request(Slot slot, const Program& program, StepCount step) {
    const StepCount last = program.steps - 1;
    slot_ = slot;
    page_ = step / kPageSteps;
    valid_ = true;
    filled_ = 0;
    HostRead read;
    read.offset = program.offset + page_ * kFrameWords;
    read.header.words =
        page_ == last / kPageSteps ? last / kWordSteps % kFrameWords + 1 : kFrameWords;
    return read;
  }

  // Returns whether the page is whole.
  bool fill(PacketInlet<Bits>& page) {
    if (page.heads.empty() || page.words.empty()) return false;
    words_.set(filled_, page.words.read());
    ++filled_;
    if (filled_ != page.heads.peek().words) return false;
    page.heads.read();
    return true;
  }

 private:
  static constexpr uint32_t kWordSteps = Word<Bits>::kBytes / exchange_step::kBytes;
  static constexpr uint32_t kPageSteps = kWordSteps * kFrameWords;

  Table<Word<Bits>, kFrameWords> words_;
  Slot slot_;
  UInt<index_bits(kMaxSteps / kPageSteps + 1)> page_;
  FrameWords filled_;
  bool valid_ = false;
};

}  // namespace hls
}  // namespace tutti
