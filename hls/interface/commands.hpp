// Commands, and the rings in host memory that hold them and their completions.
//
// Each group has a queue, whose commands run one after another and are numbered from 0 when the
// group is opened. Members post the same collectives in the same order. To post command n:
//   1. zero the status of completion entry n;
//   2. write command entry n: the arguments, then the doorbell word;
//   3. write the argument registers that the command uses, or set doorbell::kFromRing;
//   4. write the doorbell register.
// The card starts from the registers if the queue is idle, and otherwise fetches the entry later.
// A queue holds kQueueDepth commands; one more closes the group.
// Puts have one queue of their own, numbered from reset, and skip step 2.
#pragma once

#include "hls/interface/field.hpp"
#include "hls/interface/limits.hpp"

namespace tutti {
namespace hls {

enum class Opcode : uint8_t {
  // These follow the group's pattern. The arguments are a payload of up to one word, and the result
  // comes in the completion entry.
  kBarrier,
  kSmallAllreduce,
  kSmallBroadcast,
  // These stream from and to host memory, along the tree in their arguments.
  kReduce,
  kAllreduce,
  kBroadcast,
  // Not queued, and without a completion: more frames are ready for the running stream command. So
  // a command whose frames are not all ready is posted only to an idle queue.
  kAdvance,
  // These write to another card's host memory, and arrive in the order of their posting. They
  // complete once the source has been read.
  kPut,
  kSmallPut,
  // A group's last command, on this card alone. A small broadcast ends before the other members'
  // messages have all come; this waits for them, so that none can reach the slot's next owner.
  kSettle,
  kExchange,  // See exchange.hpp.
  // These stream along a line of cards, each the child of the next, and write results as they pass.
  kScan,
  kExscan,
  kReduceScatter,  // The line is a ring.
  // Like kSmallAllreduce, but the result is the fold of what came before the card's own value in
  // each round, and then of its payload. No round of the pattern may drop the card's value.
  kSmallScan,
};

constexpr uint32_t kArgumentCount = 16;

namespace doorbell {
constexpr Field kOpcode{0, 4};
constexpr Field kSlot{4, 6};
constexpr Field kFromRing{10, 1};
constexpr Field kIsRoot{11, 1};       // Of a broadcast, or of a stream command's tree.
constexpr Field kIsExclusive{11, 1};  // kSmallScan: the card's payload is left out.
constexpr Field kType{12, 4};         // ElementType
constexpr Field kOperation{16, 4};    // Operation
constexpr Field kSourceEdge{20, 5};   // kSmallBroadcast: the edge that brings the root's payload.

constexpr Field kFrames{10, 22};  // kAdvance

constexpr Field kPutTailBytes{4, 7};  // Bytes in the last word, from 1 to a whole word.
constexpr Field kPutNode{16, 16};
}  // namespace doorbell

// Argument numbers of the stream commands and puts.
namespace argument {
constexpr uint32_t kWords = 0;        // 1 to kMaxStreamWords; kPut too.
constexpr uint32_t kSource = 1;       // kPut too.
constexpr uint32_t kDestination = 2;  // Like the source, within the memory even if it is not used.
constexpr uint32_t kLayout = 3;
constexpr uint32_t kReadyFrames = 4;  // The card reads and writes only this many, until kAdvance.
constexpr uint32_t kFoldWindows = 5;  // Low half for the children, high half for the host's data.
constexpr uint32_t kMulticastWindow = 6;
// Peers. A card numbers the edge to its parent 0, and those to its children from 1. The root names
// itself as its parent, with edge 0.
constexpr uint32_t kParent = 7;
constexpr uint32_t kChildren = 8;
// kReduceScatter: where two stretches of the vector begin and end, in rising order. One is folded
// into this card's block, and the other starts here, being its child's. The card writes word n of
// the vector to kDestination + n.
constexpr uint32_t kStretches = 12;
// Both puts. A kSmallPut's payload is the arguments before it, up to one word.
constexpr uint32_t kRemoteOffset = 15;
}  // namespace argument

namespace layout {
constexpr Field kChildCount{0, 3};
constexpr Field kTailBytes{3, 7};  // Bytes in the last word, from 1 to a whole word.
// 0: source and destination are as long as the message. Otherwise each is a ring of 2^n words, at
// least 2 * kProgressWords. They may be the same memory.
constexpr Field kRingLog{10, 5};
constexpr Field kOwnStretchFirst{15, 1};
}  // namespace layout

// The part of a buffer that a command receives into: 2^kSizeLog words from kBase, and for the
// children one such window each, end to end. The host keeps the windows of running commands apart;
// a command that finds another's words in its window raises an alarm.
// Any size that fits works; line rate between neighbours takes 512 words. Whatever folds uses the
// children's and the host's buffer. Broadcasts, allreduces and the root of a reduce use the
// multicast buffer.
namespace window {
constexpr Field kBase{0, 12};
constexpr Field kSizeLog{12, 4};
constexpr uint32_t kBits = 16;
}  // namespace window

// The rings fill the first kRingsBytes of the job's memory.
constexpr uint32_t kEntryBytes = 128;
constexpr uint32_t kPutQueue = kGroupSlots;
constexpr uint32_t kRingsBytes = 260 * 1024;

constexpr uint32_t command_entry(uint32_t slot, uint32_t number) {
  return (slot * kQueueDepth + number % kQueueDepth) * kEntryBytes;
}
constexpr uint32_t kEntryDoorbell = 64;  // After the arguments.

constexpr uint32_t completion_entry(uint32_t queue, uint32_t number) {
  return command_entry(kGroupSlots + queue, number);
}
static_assert(completion_entry(kPutQueue + 1, 0) <= kRingsBytes, "the rings must fit");
// The card writes a completion's result, if any, at offset 0, then these, which are 64 bits each.
constexpr uint32_t kEntryCycles = 64;  // From the command's start on the card, mod 2^32.
constexpr uint32_t kEntryStatus = 72;

enum class Outcome : uint8_t {
  kPending,
  kRunning,  // status::kWords of a ring have been read and written, and may be reused.
  kDone,
  kBadCommand,  // An unknown opcode, type or operation, or an argument out of range.
  kClosedGroup,
  kQueueFull,  // More than kQueueDepth puts.
  kFault,      // Only in the entry of an alarm: see faults.hpp.
  kVetoed,     // An exchange that a member cannot run as it stands.
};

namespace status {
constexpr Field kOutcome{0, 8};
constexpr Field kNumber{16, 16};
constexpr Field kWords{32, 32};
}  // namespace status

}  // namespace hls
}  // namespace tutti
