// The router's data path and its link buffers: every exit moves a word a cycle, all at once, with
// one idle cycle between packets. Each input's words leave in the order of its headers.
// An exit has wires only from the inputs that can turn to it.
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
        state.bank = bank_of(exit, state.transfer.input);
        state.taken = true;
      }
    }
    if (moved != 0) release_words(moved, ended);
  }

 private:
  using InputMask = UInt<Lane::kInputs>;
  static_assert(kEngines == 5 && kChannels == 2, "the banks are laid out for these");
  static constexpr int kStreamEngines =
      static_cast<int>(Engine::kReduction) ^ static_cast<int>(Engine::kMulticast);

  struct Exit {
    Transfer<Ports> transfer;
    UInt<3> bank;
    bool taken = false;
    bool has_turn = false;
  };

  bool move_word(int exit, uint32_t input) {
    if (exit == Lane::kExits - 1) return true;
    if (exits[exit].full()) return false;
    exits[exit].write(word_for(exit, input, exits_[exit].bank));
    return true;
  }

  // A LUT picks one of four. So the low bits of an input pick within a bank of up to four, and the
  // bank, worked out beforehand, picks among those: two or three LUTs a bit, or four to turn to y.
  static uint32_t bank_of(int exit, uint32_t input) {
    if (exit >= Ports) {
      if (input < Lane::kOfLinks) return input / 4;
      return Lane::engine_of(input) == static_cast<uint32_t>(exit - Ports) ? 2 : 3;
    }
    if (input >= Lane::kOfLinks) return Lane::engine_of(input) / 4;
    return exit >= 2 && input < 4 ? 4 : 2 + input % kChannels;
  }

  const Word<Bits>& word_for(int exit, uint32_t input, UInt<3> bank) const {
    if (exit >= Ports) {
      const int own = exit - Ports;
      const int partner = is_stream_engine(own) ? own ^ kStreamEngines : own;
      return pick(bank, four_of(from_links, 0, input),
                  four_of(from_links, Lane::kOfLinks - 4, input), from_engines[own].peek(),
                  from_engines[partner].peek());
    }
    if (exit >= 2 && bank.bit(2)) return four_of(from_links, 0, input);
    const int behind = (exit ^ 1) * kChannels;
    return pick(bank, four_of(from_engines, 0, input), from_engines[4].peek(),
                from_links[behind].peek(), from_links[behind + 1].peek());
  }

  template <class Source>
  static const Word<Bits>& four_of(const Source* sources, int first, uint32_t input) {
    return sources[first + input % 4].peek();
  }

  static const Word<Bits>& pick(UInt<3> bank, const Word<Bits>& first, const Word<Bits>& second,
                                const Word<Bits>& third, const Word<Bits>& fourth) {
    if (bank.bit(1)) return bank.bit(0) ? fourth : third;
    return bank.bit(0) ? second : first;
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
