// Opcode::kExchange: the members of a group write blocks into each other's host memory.
//
// The command first runs the group's pattern, so that no card sends before all can receive. Then
// each card sends the steps of a program in its host's memory, in order. It completes once its
// steps have been read, its arrivals written, and its switch has passed the last phase.
#pragma once

#include "hls/interface/field.hpp"
#include "hls/interface/limits.hpp"

namespace tutti {
namespace hls {

// When a port of the switch moves on to its next phase. All members name the same rule, and only
// one exchange at a time on a card may name any but the first: another gets Outcome::kBadCommand.
enum class PhaseRule : uint8_t {
  kUnscheduled,  // The blocks travel as ordinary packets.
  kEachPort,     // Once its own tail has passed.
  kAllPorts,     // Once the tails of all the card's busy inputs have.
};

namespace doorbell {
// The pattern finds the members' greatest of each number on the ballot. Otherwise it is a barrier.
constexpr Field kVotes{11, 1};
constexpr Field kPhaseRule{12, 2};
}  // namespace doorbell

namespace argument {
// The ballot is the arguments before kProgram. If any member's kVeto is not zero, nothing is sent:
// every member gets Outcome::kVetoed, with the greatest numbers as its result.
constexpr uint32_t kVeto = 0;
constexpr uint32_t kEcho = 1;  // Otherwise the greatest of this one comes in status::kWords.
constexpr uint32_t kProgram = 4;
constexpr uint32_t kSteps = 5;
// Where the other members' steps may write, until the command completes.
constexpr uint32_t kLanding = 6;
constexpr uint32_t kLandingWords = 7;
constexpr uint32_t kArrivals = 8;  // How many steps of theirs are for this card.
constexpr uint32_t kPhases = 9;
}  // namespace argument

// The part of the switch's table to run. The program has a step for each of these phases in which
// the card sends, empty or not.
namespace phases {
constexpr Field kFirst{0, 16};
constexpr Field kEnd{16, 16};
}  // namespace phases

// One block to send. A program is an array of these that starts on a word.
struct ExchangeStep {
  uint32_t peer = 0;  // With flags in place of its edge.
  uint32_t source = 0;
  uint32_t position = 0;  // In the peer's landing.
  uint32_t size = 0;
};

namespace exchange_step {
constexpr uint32_t kBytes = 16;
constexpr Field kRelayed{27,
                         1};    // In `peer`: a step of the peer's awaits the block, even if empty.
constexpr Field kWaits{28, 1};  // In `peer`: for one more relayed block to be in memory.
constexpr Field kWords{0, 25};  // In `size`; may be zero.
constexpr Field kTailBytes{25, 7};
}  // namespace exchange_step

// A phase of the switch's table, as written to reg::kPhase. The switch's ends are the host, then
// the ports; each end's output has a route. An entry that gives two outputs one input is refused.
namespace phase_entry {
constexpr uint32_t kHostEnd = 0;
constexpr uint32_t kRouteBits = 3;
constexpr Field kFeeder{0, 2};
constexpr Field kBusy{2, 1};
constexpr Field kNumber{16, 16};

// The input that a feeder stands for. Only turns from x to y can be named.
constexpr uint32_t input_of(uint32_t output, uint32_t feeder) {
  const uint32_t port = output - 1;
  if (output == kHostEnd) return feeder + 1;
  if (port >= 2 && feeder >= 2) return feeder - 1;
  return feeder % 2 == 0 ? kHostEnd : (port ^ 1U) + 1;
}
}  // namespace phase_entry

}  // namespace hls
}  // namespace tutti
