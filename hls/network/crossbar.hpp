// The router's data path and its link buffers: every exit moves a word a cycle, all at once, with
// one idle cycle between packets. Each input's words leave in the order of its headers.
#pragma once

#include "hls/network/arbiter.hpp"

namespace tutti {
namespace hls {

template <int Bits, int Ports>
struct Crossbar : Kernel<Crossbar<Bits, Ports>> {
  using Lane = Lanes<Ports>;
  static constexpr uint32_t kQueuedTransfers = 4;
  static_assert(Lane::kExits * (kQueuedTransfers + 1) <= 64, "turns would repeat");

  Stream<Transfer<Ports>, kQueuedTransfers> transfers[Lane::kExits];
  Stream<Word<Bits>, kChannelWords> from_links[Lane::kOfLinks];
  // Deep enough to cover the arbiter's latency.
  Stream<Word<Bits>, 16> from_engines[kEngines];
  Port<Word<Bits>> exits[Lane::kExits - 1];
  Port<FrameWords> freed_words[Lane::kOfLinks];

  void tick() {
    uint32_t available = offering(from_engines) << Lane::kOfLinks;
    for (int input = 0; input < Lane::kOfLinks; ++input) {
      available |= uint32_t{!from_links[input].empty() && !freed_words[input].full()} << input;
    }
    uint32_t moved = 0;
    uint32_t ended = 0;
    for (int exit = 0; exit < Lane::kExits; ++exit) {
      Exit& state = exits_[exit];
      const uint32_t input = state.transfer.input;
      if (!state.has_turn) {
        state.has_turn = state.transfer.words != 0 && state.transfer.turn == turns_[input];
      } else if ((available >> input & 1U) != 0 && move_word(exit, input)) {
        const bool ends = state.transfer.words == 1;
        moved |= 1U << input;
        ended |= uint32_t{ends} << input;
        state.has_turn = !ends;
        state.taken = !ends;
        --state.transfer.words;
      }
      if (!state.taken && !transfers[exit].empty()) {
        state.transfer = transfers[exit].read();
        state.taken = true;
      }
    }
    if (moved != 0) release_words(moved, ended);
  }

 private:
  using InputMask = UInt<Lane::kInputs>;
  struct Exit {
    Transfer<Ports> transfer;
    bool taken = false;
    bool has_turn = false;
  };

  bool move_word(int exit, uint32_t input) {
    if (exit == Lane::kExits - 1) return true;
    if (exits[exit].full()) return false;
    exits[exit].write(input < Lane::kOfLinks ? from_links[input % Lane::kOfLinks].peek()
                                             : from_engines[Lane::engine_of(input)].peek());
    return true;
  }

  void release_words(InputMask moved, InputMask ended) {
    for (int input = 0; input < Lane::kOfLinks; ++input) {
      if (!moved.bit(input)) continue;
      from_links[input].read();
      ++unreported_[input];
      if (!ended.bit(input)) continue;
      freed_words[input].write(unreported_[input]);
      unreported_[input] = 0;
    }
    for (int engine = 0; engine < kEngines; ++engine) {
      if (moved.bit(Lane::kOfLinks + engine)) from_engines[engine].read();
    }
    if (ended == 0) return;
    for (int input = 0; input < Lane::kInputs; ++input) {
      if (ended.bit(input)) ++turns_[input];
    }
  }

  Exit exits_[Lane::kExits];
  Turn turns_[Lane::kInputs];
  FrameWords unreported_[Lane::kOfLinks];
};

}  // namespace hls
}  // namespace tutti
