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

// A command whose turn has come.
struct Issue {
  Command command;
  Number number;
  Generation generation;
  bool queued = false;  // Its group's queue waits for a completion.
  bool open = false;
};

struct QueueEntry {
  Slot slot;
  Number number;
};

}  // namespace hls
}  // namespace tutti
