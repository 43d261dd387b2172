// What the barrier engine's kernels tell each other.
//
// The engine runs a group's pattern of rounds, for a barrier, or with a value of one word for a
// small allreduce or broadcast. Each edge carries one message each way for every pattern run, and
// a card sends on an edge only once it has the previous run's message from there. So the far end is
// at most one run ahead, two mailboxes an edge always have room, and no credits are sent.
#pragma once

#include "hls/network/packet.hpp"
#include "hls/reduction/arithmetic.hpp"

namespace tutti {
namespace hls {

// Runs of the group's pattern so far. The low bit picks the mailbox; the high bit tells a new
// message from the one before it there.
using RunCount = UInt<2>;
constexpr uint32_t kRunBeforeFirst = 3;

// One run of a pattern.
struct Pattern {
  Number number;
  Slot slot;
  Arithmetic arithmetic;
  EdgeNumber source_edge;
  bool folds = false;
  bool spreads = false;
  bool settles = false;  // Sends nothing, and waits only for the previous run.
  bool opens = false;    // Ends by opening an exchange, unless the value is a veto.
  bool has_value = false;
  bool scans = false;  // The last round folds the run's earlier mail instead of its own.
  bool is_exclusive = false;
};

template <int Bits>
struct Contribution {
  Word<Bits> value;
  Slot slot;
};

// The peer on an edge of a group that is being joined.
struct Acquaintance {
  uint32_t peer = 0;
  Slot slot;
  EdgeNumber edge;
};

enum class News : uint8_t {
  kMessage,
  kAcquaintance,  // It stands for the message of the run before the first.
  kOpen,
  kClose,
  kJoin,
};

struct Arrival {
  uint32_t peer = 0;
  Slot slot;
  EdgeNumber edge;
  RunCount run;
  News news = News::kMessage;
};

constexpr uint32_t kMailboxes = kGroupSlots * 2 * kMaxEdges;
using MailboxIndex = UInt<index_bits(kMailboxes)>;

inline MailboxIndex mailbox_of(Slot slot, RunCount run, EdgeNumber edge) {
  return (slot * 2 + run % 2) * kMaxEdges + edge;
}

enum class StepKind : uint8_t {
  kSend,         // The group's value, if header.words is 1.
  kTakeOwn,      // The next operand is the group's value,
  kTakeMail,     // or the next word from the mailboxes.
  kKeep,         // The operands' fold becomes the group's value.
  kComplete,     // With the group's value, if header.words is 1; header.sequence is the number.
  kOpen,         // Likewise if the value is a veto; otherwise the group's exchange may begin.
  kTakePayload,  // The next operand is the value that the run began with.
  kCancel,       // Completes a run whose group was closed.
  kWithdraw,     // Cancels the run of an exchange, which the exchange engine then completes.
  kRefuse,       // Completes a broadcast whose source edge is in none of the rounds.
};

struct BarrierStep {
  Header header;
  Slot slot;
  StepKind kind = StepKind::kSend;
  Arithmetic arithmetic;
};

}  // namespace hls
}  // namespace tutti
