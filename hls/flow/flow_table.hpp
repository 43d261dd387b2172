// Every group's flow in one engine, and how far each of its edges lets it go.
#pragma once

#include "hls/common/round_robin.hpp"
#include "hls/flow/flow.hpp"

namespace tutti {
namespace hls {

struct FlowLimits {
  ReadyFrames ready_frames;
  // Words stored from a source, or granted by a sink.
  NearPosition edges[kFlowEdges];
  UInt<index_bits(kMaxChildren + 1)> offers;
  bool cancelled = false;
};

// Part of a kernel. It takes one order or event a cycle.
class FlowTable {
 public:
  const Flow& flow(Slot slot) const { return flows_.get(slot); }
  const FlowLimits& limits(Slot slot) const { return limits_.get(slot); }
  // Running flows for which something has changed.
  UInt<kGroupSlots> runnable() const { return running_ & changed_; }
  bool is_new(Slot slot) const { return new_.bit(slot); }

  void visit(Slot slot) {
    changed_ &= ~bit_at(slot);
    new_ &= ~bit_at(slot);
  }
  void revisit(Slot slot) { changed_ |= bit_at(slot); }
  void finish(Slot slot) { running_ &= ~bit_at(slot); }

  // Takes the order if `is_order`, and else the event. Returns false for data out of order.
  bool take(bool is_order, const FlowOrder& order, const FlowEvent& event) {
    const Slot slot = is_order ? order.slot : event.slot;
    FlowLimits limits = limits_.get(slot);
    bool in_order = true;
    if (!is_order) {
      if (!concerns(flows_.get(slot), event)) return true;
      in_order = event.signal != Signal::kData || limits.edges[event.edge] == event.start;
      apply(event, limits);
    } else if (order.is_cancel) {
      limits.cancelled = true;
    } else if (order.is_advance) {
      // The count must not wrap, or the flow would run past its end.
      if (limits.ready_frames < kMaxStreamWords / kFrameWords) {
        limits.ready_frames += order.ready_frames;
      }
    } else {
      limits = {};
      limits.ready_frames = order.ready_frames;
      flows_.set(slot, order.flow);
      running_ |= bit_at(slot);
      new_ |= bit_at(slot);
    }
    limits_.set(slot, limits);
    changed_ |= bit_at(slot);
    return in_order;
  }

 private:
  static bool concerns(const Flow& flow, const FlowEvent& event) {
    const EdgeMask edges = event.signal == Signal::kGrant ? flow.sinks : flow.sources;
    return flow.number == event.number && flow.generation == event.generation &&
           edges.bit(event.edge);
  }

  static void apply(const FlowEvent& event, FlowLimits& limits) {
    if (event.signal == Signal::kOffer) {
      ++limits.offers;
      return;
    }
    for (uint32_t edge = 0; edge < kFlowEdges; ++edge) {
      if (edge == event.edge) limits.edges[edge] = event.limit;
    }
  }

  Table<Flow, kGroupSlots> flows_;
  Table<FlowLimits, kGroupSlots> limits_;
  UInt<kGroupSlots> running_;
  UInt<kGroupSlots> changed_;
  UInt<kGroupSlots> new_;
};

}  // namespace hls
}  // namespace tutti
