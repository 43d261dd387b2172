// Decides what an engine does next. It visits the flows in turn; a visit moves one piece of at most
// a frame, if every edge allows, and lends out the room that is free. A visit takes about 10 cycles
// and waits only for things that drain, so groups never wait for each other.
#pragma once

#include "hls/flow/flow_table.hpp"

namespace tutti {
namespace hls {

template <int Bits, Engine Self>
struct FlowScheduler : Kernel<FlowScheduler<Bits, Self>> {
  static constexpr bool kGathers = Self == Engine::kReduction;
  // Buffer 0 takes what peers send, and the last one what the host does.
  static constexpr int kBuffers = kGathers ? 2 : 1;

  Stream<FlowOrder> orders;
  Stream<FlowEvent> events[kBuffers];
  Port<Landing> landings[kBuffers];
  Port<Span> spans[kBuffers];
  Port<FlowAction> actions;
  Port<Incident> disorders;  // Data has come that does not follow on from its edge's last.

  void tick() {
    switch (step_) {
      case Step::kIdle: choose(); break;
      case Step::kLoad: load(); break;
      case Step::kLocate: locate(); break;
      case Step::kMeasure: measure(); break;
      case Step::kNarrow: narrow(); break;
      case Step::kDecide: decide(); break;
      case Step::kShow: show_child(); break;
      case Step::kMove: move(); break;
      case Step::kReport: report(); break;
      case Step::kRead: read(); break;
      case Step::kSignal: signal(); break;
    }
    if (disordered_ && !disorders.full()) {
      disorders.write({});
      disordered_ = false;
    }
    take_news();
  }

 private:
  enum class Step : uint8_t {
    kIdle,
    kLoad,
    kLocate,
    kMeasure,
    kNarrow,
    kDecide,
    kShow,
    kMove,
    kReport,
    kRead,
    kSignal
  };
  static constexpr uint32_t kPeers = (1U << kPeerEdges) - 1;
  static constexpr Engine kOther = kGathers ? Engine::kMulticast : Engine::kReduction;

  struct Progress {
    uint32_t moved = 0;
    uint32_t requested = 0;  // From the host.
    uint32_t granted = 0;
    // What peers have sent and been sent lags behind by the stretches that were not for them.
    uint32_t taken = 0;
    uint32_t sent = 0;
    Stretch stretch;
    decltype(FlowLimits::offers) offers;
  };

  Slot slot() const { return turn_.chosen(); }
  const Flow& flow() const { return table_.flow(slot()); }
  static FrameWords at_most_a_frame(uint32_t words) {
    return words / kFrameWords != 0 ? kFrameWords : words;
  }

  void take_news() {
    const bool is_order = !orders.empty() && !landings[0].full() && !landings[kBuffers - 1].full();
    const int buffer = events[0].empty() ? kBuffers - 1 : 0;
    if (!is_order && events[buffer].empty()) return;
    disordered_ |= !table_.take(is_order, orders.peek(), events[buffer].peek());
    if (!is_order) {
      events[buffer].read();
      return;
    }
    const FlowOrder& order = orders.read();
    if (order.is_advance) return;
    const Flow& flow = order.flow;
    const EdgeMask sources = order.is_cancel ? EdgeMask{} : flow.sources;
    const EdgeMask from_network = kGathers ? EdgeMask{sources & kPeers} : sources;
    landings[0].write({flow.number, flow.window, order.slot, flow.generation, from_network});
    if (kGathers) {
      landings[kBuffers - 1].write(
          {flow.number, flow.host_window, order.slot, flow.generation, sources & ~kPeers});
    }
  }

  void choose() {
    if (table_.runnable() == 0) return;
    turn_.choose(table_.runnable());
    step_ = Step::kLoad;
  }

  void load() {
    const bool is_new = table_.is_new(slot());
    table_.visit(slot());
    progress_ = is_new ? Progress{} : saved_.get(slot());
    owes_offers_ = is_new;
    end_ = smaller<uint32_t>(flow().words, table_.limits(slot()).ready_frames * kFrameWords);
    sources_ = flow().sources;
    sinks_ = flow().sinks;
    stretch_left_ = kFrameWords;
    cancelled_ = table_.limits(slot()).cancelled;
    ends_ = cancelled_;
    const Step first = kGathers && flow().scatters ? Step::kLocate : Step::kMeasure;
    step_ = cancelled_ ? Step::kReport : first;
  }

  void locate() {
    if (!kGathers) return;
    const Stretch stretch = progress_.stretch;
    const uint32_t stretch_end = flow().stretch_ends[stretch % kStretchEnds];
    if (stretch != kStretchEnds && stretch_end == progress_.moved) {
      ++progress_.stretch;
      return;
    }
    if (stretch != kStretchEnds) stretch_left_ = at_most_a_frame(stretch_end - progress_.moved);
    const bool keeps = stretch.bit(1) != flow().keeps_first;
    if (stretch.bit(0) && keeps) sinks_ = 1U << kHostEdge;
    if (stretch.bit(0) && !keeps) sources_ = 1U << kHostEdge;
    step_ = Step::kMeasure;
  }

  // Where the flow stands on an edge.
  uint32_t position_on(uint32_t edge) const {
    if (!kGathers || edge == kHostEdge) return progress_.moved;
    return edge == kParentEdge ? progress_.sent : progress_.taken;
  }
  uint32_t taken() const { return position_on(kGathers ? 1 : kParentEdge); }

  // The piece is the least that any edge allows. It stops at a frame boundary, so that pieces grow
  // back to whole frames after a small window has cut one.
  void measure() {
    const FlowLimits& limits = table_.limits(slot());
    const EdgeMask limiting = sources_ | (sinks_ & kPeers);
    for (uint32_t edge = 0; edge < kFlowEdges; ++edge) {
      const NearPosition ahead = limits.edges[edge] - position_on(edge);
      allowed_[edge] = limiting.bit(edge) ? at_most_a_frame(ahead) : FrameWords{kFrameWords};
    }
    allowed_[kFlowEdges] = at_most_a_frame(end_ - progress_.moved);
    allowed_[kFlowEdges + 1] =
        smaller<uint32_t>(kFrameWords - progress_.moved % kFrameWords, stretch_left_);
    unread_ =
        flow().sources.bit(kHostEdge) ? at_most_a_frame(end_ - progress_.requested) : FrameWords{};
    owes_grants_ = limits.offers != progress_.offers;
    progress_.offers = limits.offers;
    step_ = Step::kNarrow;
  }

  void narrow() {
    static_assert(kFlowEdges + 2 == 8, "two cycles find the least of eight");
    for (int half = 0; half < 2; ++half) {
      const FrameWords* four = &allowed_[4 * half];
      least_[half] = smaller<uint32_t>(smaller<uint32_t>(four[0], four[1]),
                                       smaller<uint32_t>(four[2], four[3]));
    }
    // Half a window at a time, so that one half fills while the other empties.
    unread_ = smaller<uint32_t>(unread_, flow().host_window.mask / 2 % kFrameWords + 1);
    step_ = Step::kDecide;
  }

  void decide() {
    piece_ = smaller<uint32_t>(least_[0], least_[1]);
    edges_ = (kGathers ? sources_ : sinks_) & kPeers;
    first_pass_ = true;
    ends_ = progress_.moved + piece_ == flow().words;
    const Step first = kGathers && flow().exclusive ? Step::kShow : Step::kMove;
    step_ = least_[0] != 0 && least_[1] != 0 ? first : Step::kRead;
  }

  FlowAction action_on(FlowEdge edge, ActionKind kind) const {
    FlowAction action;
    action.header =
        header_for(flow().peers[edge], edge == kParentEdge && flow().turns_here ? kOther : Self);
    action.header.sequence = flow().number;
    action.header.position = progress_.moved;
    action.slot = slot();
    action.kind = kind;
    return action;
  }

  FlowAction move_on(FlowEdge edge) const {
    FlowAction action = action_on(edge, ActionKind::kMove);
    action.header.position = position_on(kParentEdge);
    action.header.words = piece_;
    action.header.tail_bytes = ends_ ? flow().tail_bytes : TailBytes{Word<Bits>::kBytes};
    action.host_offset = flow().destination + (progress_.moved & flow().ring_mask);
    return action;
  }

  // The host's words of the piece are on the card by now, so this may overwrite them.
  void show_child() {
    if (!kGathers || actions.full() || spans[0].full()) return;
    spans[0].write(
        {flow().window, taken(), 1, piece_, {flow().arithmetic, true, true, false, true}, slot()});
    FlowAction action = move_on(kParentEdge);
    action.to_host = true;
    actions.write(action);
    step_ = Step::kMove;
  }

  // One pass over the piece for each child, or a single one if there is none.
  void move() {
    if (actions.full() || spans[0].full() || spans[kBuffers - 1].full()) return;
    const FlowEdge child = edges_ != 0 ? lowest_bit(edges_) : kParentEdge;
    const EdgeMask others = edges_ & (edges_ - 1);
    const FoldPass pass{flow().arithmetic, first_pass_, others == 0, edges_ == 0, false};
    spans[0].write({flow().window, taken(), kGathers ? child : FlowEdge{kParentEdge}, piece_, pass,
                    slot(), kGathers && pass.childless});
    if (kGathers && pass.first) {
      spans[kBuffers - 1].write(
          {flow().host_window, progress_.moved, kHostEdge, piece_, pass, slot()});
    }
    if (!kGathers || pass.last) {
      FlowAction action = move_on(kGathers ? FlowEdge{kParentEdge} : child);
      action.to_network = kGathers ? sinks_.bit(kParentEdge) : !pass.childless;
      // Last, because the children have further to go.
      action.to_host = pass.last && sinks_.bit(kHostEdge);
      actions.write(action);
    }
    edges_ = others;
    first_pass_ = false;
    if (pass.last) end_piece();
  }

  void end_piece() {
    progress_.moved += piece_;
    if ((sources_ & kPeers) != 0) progress_.taken += piece_;
    if (sinks_.bit(kParentEdge)) progress_.sent += piece_;
    const bool shows_progress = flow().is_staged() && progress_.moved % kProgressWords == 0;
    if (flow().completes && (ends_ || shows_progress)) {
      step_ = Step::kReport;
    } else {
      carry_on();
    }
  }

  // A flow finishes with its last action, before the host can learn of it and start the next. But
  // if the other engine completes the command, the next flow may replace this one during a visit.
  void carry_on() {
    if (ends_ && !table_.is_new(slot())) table_.finish(slot());
    step_ = ends_ ? Step::kIdle : Step::kRead;
  }

  void report() {
    if (actions.full()) return;
    FlowAction action = action_on(kParentEdge, ActionKind::kReport);
    action.finished = ends_;
    action.cancelled = cancelled_;
    if (flow().completes && !table_.is_new(slot())) actions.write(action);
    carry_on();
  }

  void read() {
    if (actions.full()) return;
    const NearPosition held = progress_.requested - progress_.moved;
    const bool reads = unread_ != 0 && held + unread_ - 1 <= flow().host_window.mask;
    if (reads) {
      FlowAction action = action_on(kParentEdge, ActionKind::kRead);
      action.header.slot = slot();
      action.header.generation = flow().generation;
      action.header.edge = kHostEdge;
      action.header.position = progress_.requested;
      action.header.words = unread_;
      action.host_offset = flow().source + (progress_.requested & flow().ring_mask);
      actions.write(action);
      progress_.requested += unread_;
    }
    did_work_ = reads || piece_ != 0;
    plan_signals();
  }

  // Grants go out a quarter of a window at a time, to spare the link.
  void plan_signals() {
    const uint32_t mask = flow().window.mask;
    const NearPosition lent = progress_.granted - taken();
    const bool has_room = lent <= (mask ^ (mask >> 2U)) && progress_.granted < flow().words;
    const bool grants = has_room || owes_grants_;
    if (grants) progress_.granted = taken() + mask + 1;
    edges_ =
        ((grants ? uint32_t{flow().sources} : 0) | (owes_offers_ ? uint32_t{flow().sinks} : 0)) &
        kPeers;
    step_ = Step::kSignal;
  }

  void signal() {
    if (edges_ != 0) {
      if (actions.full()) return;
      const FlowEdge edge = lowest_bit(edges_);
      FlowAction action = action_on(edge, ActionKind::kSignal);
      action.header.signal = flow().sources.bit(edge) ? Signal::kGrant : Signal::kOffer;
      action.header.position = progress_.granted;
      actions.write(action);
      edges_ &= edges_ - 1;
    }
    if (edges_ != 0) return;
    saved_.set(slot(), progress_);
    if (did_work_) table_.revisit(slot());
    step_ = Step::kIdle;
  }

  FlowTable table_;
  Table<Progress, kGroupSlots> saved_;
  RoundRobin<kGroupSlots> turn_;
  bool disordered_ = false;

  // The visit.
  Step step_ = Step::kIdle;
  Progress progress_;
  uint32_t end_ = 0;  // Of what the host has made ready.
  EdgeMask sources_;  // These three are of the current stretch.
  EdgeMask sinks_;
  FrameWords stretch_left_;
  FrameWords allowed_[kFlowEdges + 2];
  FrameWords least_[2];
  FrameWords piece_;
  FrameWords unread_;
  EdgeMask edges_;  // Yet to pass over, or to signal.
  bool first_pass_ = false;
  bool ends_ = false;
  bool cancelled_ = false;
  bool owes_offers_ = false;
  bool owes_grants_ = false;
  bool did_work_ = false;
};

}  // namespace hls
}  // namespace tutti
