// A flow is one card's part in streaming a message along a tree. The reduction engine's flows
// gather from the host and the children for the parent; the multicast engine's spread from the
// parent or the host to the children and the host. At the root, one engine is the other's parent.
//
// A card sends only words that the receiver has granted, so its packets always drain. Nothing is
// kept for a command that has not started: an early grant is dropped, and repeated once the late
// card's offer comes.
#pragma once

#include "hls/interface/commands.hpp"
#include "hls/network/packet.hpp"
#include "hls/reduction/arithmetic.hpp"

namespace tutti {
namespace hls {

// The children's edges lie between these two.
constexpr uint32_t kParentEdge = 0;
constexpr uint32_t kHostEdge = kMaxChildren + 1;
constexpr uint32_t kPeerEdges = kHostEdge;
constexpr uint32_t kFlowEdges = kHostEdge + 1;
using EdgeMask = UInt<kFlowEdges>;
using FlowEdge = UInt<index_bits(kFlowEdges)>;

using BufferIndex = UInt<index_bits(kBufferWords)>;
// The low bits of a position in the message: enough to compare two within a window of each other.
using NearPosition = UInt<index_bits(kBufferWords) + 1>;
using ReadyFrames = UInt<index_bits(kMaxStreamWords / kFrameWords) + 1>;

struct Window {
  BufferIndex base;
  BufferIndex mask;  // Its size less one.

  // Children have a window each; the parent or the host is alone in its buffer.
  BufferIndex base_of(FlowEdge edge) const {
    const uint32_t size = mask + 1;
    const uint32_t index = edge == kParentEdge ? 0 : (edge - 1) % kMaxChildren;
    return base + ((index & 1U) != 0 ? size : 0) + ((index & 2U) != 0 ? 2 * size : 0);
  }
};
static_assert(kMaxChildren == 4, "base_of gives the host the first child's window");

inline Window window_of(uint32_t argument) {
  return {window::kBase.get(argument), (1U << window::kSizeLog.get(argument)) - 1};
}

// A reduce-scatter's vector has five stretches. The card folds and passes on the even ones. Of the
// odd ones, it keeps the result of one, and the other starts here.
constexpr uint32_t kStretchEnds = 4;
using Stretch = UInt<index_bits(kStretchEnds + 1)>;

struct Flow {
  uint32_t stretch_ends[kStretchEnds] = {};
  uint32_t peers[kPeerEdges] = {};
  uint32_t words = 0;
  uint32_t source = 0;
  uint32_t destination = 0;
  uint32_t ring_mask = 0;
  Number number;
  Window window;  // For what peers send.
  Window host_window;
  Generation generation;
  TailBytes tail_bytes;
  EdgeMask sources;
  EdgeMask sinks;
  Arithmetic arithmetic;
  bool turns_here = false;  // The parent is this card's other engine.
  bool completes = false;   // This engine is the one that tells the host.
  bool scatters = false;
  bool keeps_first = false;  // Of the odd stretches.
  bool exclusive = false;    // The host gets the child's words, not their fold.

  bool is_staged() const { return ring_mask >> 31U == 0; }
};

struct FlowOrder {
  Flow flow;
  ReadyFrames ready_frames;
  Slot slot;
  bool is_advance = false;  // No new flow: this many more frames are ready for the running one.
  bool is_cancel = false;   // No new flow: the running one, if any, ends and takes no more data.
};

// Which packets a buffer takes for a group, and where it puts them.
struct Landing {
  Number number;
  Window window;
  Slot slot;
  Generation generation;
  EdgeMask sources;
};

// News from an edge: data stored, or room granted, up to `limit`; or an offer.
struct FlowEvent {
  Number number;
  NearPosition limit;
  Slot slot;
  Generation generation;
  FlowEdge edge;
  Signal signal = Signal::kData;
  NearPosition start{};  // Of the data.
};

// A piece is folded in one pass for each child, starting from the host's words.
struct FoldPass {
  Arithmetic arithmetic;
  bool first = false;
  bool last = false;
  bool childless = false;  // The host's words pass through, and these are ignored.
  bool hostless = false;   // These pass through.
};

// Words to read from a buffer.
struct Span {
  Window window;
  BufferIndex position;
  FlowEdge edge;
  FrameWords words;
  FoldPass pass;
  Slot slot{};
  bool is_blank = false;  // Nothing was stored, and the words only pace the fold.
};

template <int Bits>
struct Operand {
  Word<Bits> word;
  FoldPass pass;
};

enum class ActionKind : uint8_t { kMove, kSignal, kRead, kReport };

// Actions take effect in order, so a grant or a read never lends room that a move has yet to empty.
struct FlowAction {
  Header header;
  uint32_t host_offset = 0;
  Slot slot;
  ActionKind kind = ActionKind::kMove;
  bool to_network = false;
  bool to_host = false;
  bool finished = false;  // These two are of a report.
  bool cancelled = false;
};

}  // namespace hls
}  // namespace tutti
