// What the exchange engine's kernels tell each other. hls/interface/exchange.hpp has the command.
#pragma once

#include "hls/interface/exchange.hpp"
#include "hls/network/packet.hpp"
#include "hls/switch/phase_sequencer.hpp"

namespace tutti {
namespace hls {

using StepCount = UInt<index_bits(kMaxSteps + 1)>;

// Host data that has been asked for and not yet sent. A read's round trip holds a third of it.
constexpr uint32_t kSendBufferWords = 512;

struct Program {
  uint32_t offset = 0;
  StepCount steps;
  Number number;
  PhaseRun run;  // Its slot is the group's, scheduled or not.
  bool scheduled = false;
  bool is_cancel = false;  // No new program: the running one sends no more.
};

// Which blocks the receiver takes for a group, and where it puts them.
struct BlockLanding {
  uint32_t offset = 0;
  uint32_t words = 0;
  Number number;
  Slot slot;
  Generation generation;
  bool open = false;
};

// What must happen before a command completes.
struct Account {
  StepCount arrivals;
  UInt<2> stages;  // Its opening, its program's end, and its last phase if it is scheduled.
  Number number;
  Slot slot;
  bool cancelled = false;  // From the dispatcher: no new account, but the end of the running one.
};

// Every member has started the command, and none has vetoed it.
struct Opening {
  uint32_t echo = 0;
  Slot slot;
  bool withdrawn = false;  // Instead, the group was closed before that.
};

struct ExchangeEnd {
  uint32_t echo = 0;
  Number number;
  Slot slot;
  bool cancelled = false;
};

// A packet whose words have been asked of the host, or the end of a group's program.
struct Departure {
  Header header;
  Slot slot;
  bool is_end = false;
};

}  // namespace hls
}  // namespace tutti
