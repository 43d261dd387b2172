// What a well-formed command, or its end, means to each engine.
#pragma once

#include "hls/barrier/barrier.hpp"
#include "hls/exchange/exchange.hpp"
#include "hls/flow/flow.hpp"
#include "hls/host/command.hpp"

namespace tutti {
namespace hls {

// Unknown values are refused, or belong to a command that does not fold.
inline Arithmetic arithmetic_of(const Command& command) {
  return {static_cast<ElementType>(doorbell::kType.get(command.doorbell) &
                                   low_mask(index_bits(kElementTypes))),
          static_cast<Operation>(doorbell::kOperation.get(command.doorbell) &
                                 low_mask(index_bits(kOperations)))};
}

inline Pattern pattern_of(const Issue& issue) {
  const Command& command = issue.command;
  Pattern pattern;
  pattern.slot = issue.slot;
  pattern.number = issue.number;
  pattern.opens = command.is(Opcode::kExchange);
  pattern.folds =
      pattern.opens ? doorbell::kVotes.get(command.doorbell) != 0 : command.folds_inline();
  pattern.scans = command.is(Opcode::kSmallScan);
  pattern.is_exclusive = doorbell::kIsExclusive.get(command.doorbell) != 0;
  pattern.spreads = command.is(Opcode::kSmallBroadcast);
  pattern.settles = command.is(Opcode::kSettle);
  pattern.has_value = pattern.folds || (pattern.spreads && command.is_root());
  pattern.arithmetic =
      pattern.opens ? Arithmetic{ElementType::kU32, Operation::kMax} : arithmetic_of(command);
  pattern.source_edge = doorbell::kSourceEdge.get(command.doorbell);
  return pattern;
}

// What the two engines' flows have in common.
inline FlowOrder stream_order(const Issue& issue) {
  const uint32_t(&arguments)[kArgumentCount] = issue.command.arguments;
  const uint32_t ring_log = layout::kRingLog.get(arguments[argument::kLayout]);
  FlowOrder order;
  order.slot = issue.slot;
  order.is_advance = issue.kind == IssueKind::kUnqueued;
  order.is_cancel = issue.kind == IssueKind::kClosed || issue.kind == IssueKind::kRetired;
  order.ready_frames =
      order.is_advance ? doorbell::kFrames.get(issue.command.doorbell)
                       : smaller(arguments[argument::kReadyFrames], kMaxStreamWords / kFrameWords);
  Flow& flow = order.flow;
  flow.number = issue.number;
  flow.generation = issue.generation;
  flow.words = arguments[argument::kWords];
  flow.source = arguments[argument::kSource];
  flow.destination = arguments[argument::kDestination];
  flow.ring_mask = ring_log == 0 ? ~0U : (1U << ring_log) - 1;
  flow.tail_bytes = layout::kTailBytes.get(arguments[argument::kLayout]);
  flow.arithmetic = arithmetic_of(issue.command);
  flow.turns_here = issue.command.is_root();
  for (uint32_t edge = 0; edge < kPeerEdges; ++edge) {
    flow.peers[edge] = arguments[argument::kParent + edge];
  }
  return order;
}

inline EdgeMask children_of(const Command& command) {
  return ((1U << layout::kChildCount.get(command.arguments[argument::kLayout])) - 1) << 1U;
}

inline FlowOrder reduction_of(const Issue& issue) {
  const Command& command = issue.command;
  FlowOrder order = stream_order(issue);
  const uint32_t windows = command.arguments[argument::kFoldWindows];
  Flow& flow = order.flow;
  flow.window = window_of(windows);
  flow.host_window = window_of(windows >> window::kBits);
  flow.sources = children_of(command) | 1U << kHostEdge;
  // A line's root is its last card.
  flow.sinks = uint32_t{!(command.is_line() && command.is_root())} << kParentEdge |
               uint32_t{command.is(Opcode::kScan)} << kHostEdge;
  flow.completes = command.is_line() || (command.is(Opcode::kReduce) && !command.is_root());
  flow.exclusive = command.is(Opcode::kExscan) && children_of(command) != 0;
  flow.scatters = command.is(Opcode::kReduceScatter);
  flow.keeps_first = layout::kOwnStretchFirst.get(command.arguments[argument::kLayout]) != 0;
  for (uint32_t end = 0; end < kStretchEnds; ++end) {
    flow.stretch_ends[end] = command.arguments[argument::kStretches + end];
  }
  return order;
}

inline FlowOrder multicast_of(const Issue& issue) {
  const Command& command = issue.command;
  FlowOrder order = stream_order(issue);
  const bool from_host = command.is(Opcode::kBroadcast) && command.is_root();
  Flow& flow = order.flow;
  flow.window = window_of(command.arguments[argument::kMulticastWindow]);
  flow.host_window = flow.window;
  flow.sources = 1U << (from_host ? kHostEdge : kParentEdge);
  flow.sinks = command.is(Opcode::kReduce) ? EdgeMask{} : children_of(command);
  if (!from_host) flow.sinks |= 1U << kHostEdge;
  flow.completes = true;
  return order;
}

inline bool is_scheduled(const Command& exchange) {
  return doorbell::kPhaseRule.get(exchange.doorbell) !=
         static_cast<uint32_t>(PhaseRule::kUnscheduled);
}

inline Program program_of(const Issue& issue) {
  const Command& command = issue.command;
  const uint32_t rule = doorbell::kPhaseRule.get(command.doorbell);
  const uint32_t range = command.arguments[argument::kPhases];
  Program program;
  program.offset = command.arguments[argument::kProgram];
  program.steps = command.arguments[argument::kSteps];
  program.number = issue.number;
  program.run = {phases::kFirst.get(range), phases::kEnd.get(range), issue.slot,
                 rule == static_cast<uint32_t>(PhaseRule::kAllPorts)};
  program.scheduled = is_scheduled(command);
  program.is_cancel = issue.kind == IssueKind::kClosed;
  return program;
}

inline BlockLanding landing_of(const Issue& issue) {
  const uint32_t(&arguments)[kArgumentCount] = issue.command.arguments;
  return {arguments[argument::kLanding],
          arguments[argument::kLandingWords],
          issue.number,
          issue.slot,
          issue.generation,
          issue.kind == IssueKind::kQueued};
}

// A retired command's account awaits nothing.
inline Account account_of(const Issue& issue) {
  Account account{0, 0, issue.number, issue.slot, issue.kind == IssueKind::kClosed};
  if (issue.kind == IssueKind::kQueued) {
    account.arrivals = issue.command.arguments[argument::kArrivals];
    account.stages = is_scheduled(issue.command) ? 3 : 2;
  }
  return account;
}

}  // namespace hls
}  // namespace tutti
