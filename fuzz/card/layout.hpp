// One card holds both members of each group, in an even slot and the next. It is node 0 of a ring
// of two, and what it sends to node 1 comes back, so its members talk over real links.
//
// A host may name any slot and any of its memory, and the card cannot know better. So the fuzzer
// is kept to the first slots and to the memory from kArena up, and an innocent group has the rest.
#pragma once

#include "fuzz/card/models.hpp"
#include "hls/host/command.hpp"
#include "hls/interface/exchange.hpp"

namespace tutti::fuzz {

constexpr uint32_t kFuzzedSlots = 4;
constexpr uint32_t kInnocentSlot = kFuzzedSlots;
constexpr uint32_t kSlots = kInnocentSlot + 2;
constexpr uint32_t kGeneration = 3;

// In words. Each member has a source, a destination and a program.
constexpr uint32_t kVectorWords = 600;
constexpr uint32_t kMemberWords = 2 * kVectorWords + 8;
constexpr uint32_t kArena = kRingsBytes / kWordBytes + 2 * kMemberWords;
constexpr uint32_t kMemoryWords = kArena + kFuzzedSlots * kMemberWords;

constexpr uint32_t source_of(uint32_t slot) {
  return kMemoryWords - (slot + 1) * kMemberWords;
}
constexpr uint32_t destination_of(uint32_t slot) {
  return source_of(slot) + kVectorWords;
}
constexpr uint32_t program_of(uint32_t slot) {
  return destination_of(slot) + kVectorWords;
}

constexpr uint32_t peer_of(uint32_t node, uint32_t slot, uint32_t edge) {
  return static_cast<uint32_t>(peer::kNode.put(node) | peer::kSlot.put(slot) |
                               peer::kGeneration.put(kGeneration) | peer::kEdge.put(edge));
}

// From the host out of port 0, and from port 1 to the host.
constexpr uint32_t kLoopPhase = 4U << 3U | 5U;

// A member's part in a collective that both post rightly.
struct Collective {
  Opcode opcode = Opcode::kBarrier;
  uint32_t words = 1;
  uint32_t window_log = 0;  // Up to 6.
  PhaseRule rule = PhaseRule::kUnscheduled;

  ExchangeStep step(uint32_t slot) const {
    return {peer_of(1, slot ^ 1U, 0), source_of(slot), 0,
            static_cast<uint32_t>(words | exchange_step::kTailBytes.put(kWordBytes))};
  }

  Command command(uint32_t slot) const {
    Command made;
    made.doorbell =
        static_cast<uint32_t>(static_cast<uint32_t>(opcode) | doorbell::kSlot.put(slot));
    if (made.is_put()) {
      fill_put(made, slot);
    } else if (made.is(Opcode::kExchange)) {
      fill_exchange(made, slot);
    } else if (made.is(Opcode::kAdvance)) {
      made.doorbell |= doorbell::kFrames.put(words);
    } else {
      fill_stream(made, slot);
    }
    return made;
  }

 private:
  void fill_put(Command& made, uint32_t slot) const {
    made.doorbell = static_cast<uint32_t>(static_cast<uint32_t>(opcode) |
                                          doorbell::kPutTailBytes.put(kWordBytes) |
                                          doorbell::kPutNode.put(slot % 2));
    made.arguments[argument::kWords] = words;
    made.arguments[argument::kSource] = source_of(slot);
    made.arguments[argument::kRemoteOffset] = destination_of(slot);
  }

  // The card has one switch, so only the first member's block is scheduled.
  void fill_exchange(Command& made, uint32_t slot) const {
    made.doorbell |= doorbell::kVotes.put(1) |
                     doorbell::kPhaseRule.put(slot % 2 == 0 ? static_cast<uint32_t>(rule) : 0);
    made.arguments[argument::kProgram] = program_of(slot);
    made.arguments[argument::kSteps] = made.arguments[argument::kArrivals] = 1;
    made.arguments[argument::kLanding] = destination_of(slot);
    made.arguments[argument::kLandingWords] = words;
    made.arguments[argument::kPhases] = static_cast<uint32_t>(phases::kEnd.put(1));
  }

  // The first member is the root. Small commands take these arguments as their payload.
  void fill_stream(Command& made, uint32_t slot) const {
    const bool is_ring = made.is(Opcode::kReduceScatter);
    const bool is_root = slot % 2 == 0 && !is_ring;
    const auto windows =
        static_cast<uint32_t>(window::kBase.put(64 * slot) | window::kSizeLog.put(window_log));
    uint32_t(&arguments)[kArgumentCount] = made.arguments;
    made.doorbell |= doorbell::kIsRoot.put(is_root);
    arguments[argument::kWords] = words;
    arguments[argument::kSource] = source_of(slot);
    arguments[argument::kDestination] = destination_of(slot);
    arguments[argument::kLayout] = static_cast<uint32_t>(
        layout::kChildCount.put(is_root || is_ring) | layout::kTailBytes.put(kWordBytes) |
        layout::kOwnStretchFirst.put(slot));
    arguments[argument::kReadyFrames] = (words + kFrameWords - 1) / kFrameWords;
    arguments[argument::kFoldWindows] = windows | windows << window::kBits;
    arguments[argument::kMulticastWindow] = windows;
    arguments[argument::kParent] = is_root ? peer_of(0, slot, 0) : peer_of(1, slot ^ 1U, 1);
    arguments[argument::kChildren] = peer_of(1, slot ^ 1U, 0);
    arguments[argument::kStretches + 1] = arguments[argument::kStretches + 2] = words / 2;
    arguments[argument::kStretches + 3] = words;
  }
};

}  // namespace tutti::fuzz
