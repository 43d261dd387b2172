#pragma once

#include "hls/common/wiring.hpp"
#include "hls/interface/commands.hpp"

namespace tutti {
namespace hls {

struct Command {
  uint32_t doorbell = 0;
  uint32_t arguments[kArgumentCount] = {};

  bool is(Opcode opcode) const {
    return doorbell::kOpcode.get(doorbell) == static_cast<uint32_t>(opcode);
  }
  bool is_put() const { return is(Opcode::kPut) || is(Opcode::kSmallPut); }
  bool folds_inline() const { return is(Opcode::kSmallAllreduce) || is(Opcode::kSmallScan); }
  bool is_line() const {
    return is(Opcode::kScan) || is(Opcode::kExscan) || is(Opcode::kReduceScatter);
  }
  bool is_small() const {
    return is(Opcode::kBarrier) || folds_inline() || is(Opcode::kSmallBroadcast) ||
           is(Opcode::kSettle);
  }
  bool folds_stream() const { return is(Opcode::kReduce) || is(Opcode::kAllreduce) || is_line(); }
  bool is_root() const { return doorbell::kIsRoot.get(doorbell) != 0; }
  Slot slot() const { return doorbell::kSlot.get(doorbell); }

  template <int Bits>
  Word<Bits> payload() const {
    Word<Bits> word;
    for (int lane = 0; lane < Word<Bits>::kLanes; ++lane) {
      word.lane[lane] = uint64_t{arguments[2 * lane + 1]} << 32U | arguments[2 * lane];
    }
    return word;
  }
};

// Each means something only for the commands that have it.
struct RangesThatFit {
  bool source = false;
  bool destination = false;
  bool landing = false;
  bool fold_windows = false;
  bool multicast_window = false;
};

enum class IssueKind : uint8_t {
  kQueued,    // Its group's queue waits for a completion.
  kUnqueued,  // A put or an advance.
  // These two have no command. They concern the group's latest stream or exchange.
  kClosed,   // It must end now.
  kRetired,  // It has completed, and its room on the card may go to another.
};

// A command whose turn has come.
struct Issue {
  Command command;
  Slot slot{};
  Number number{};
  Generation generation{};
  IssueKind kind = IssueKind::kQueued;
  bool open = false;
  RangesThatFit fits{};
};

struct QueueEntry {
  Slot slot;
  Number number;
};

}  // namespace hls
}  // namespace tutti
