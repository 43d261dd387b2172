// Checks each issued command and gives it to its engines, a command a cycle. A command that the
// card cannot run gets an error completion and changes nothing else.
#pragma once

#include "hls/barrier/barrier.hpp"
#include "hls/flow/flow.hpp"
#include "hls/host/command.hpp"
#include "hls/host/dma.hpp"
#include "hls/put/put.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct Dispatcher : Kernel<Dispatcher<Bits>> {
  Stream<Issue> issued;
  Port<Pattern> patterns;
  Port<Contribution<Bits>> contributions;
  Port<FlowOrder> reductions;
  Port<FlowOrder> multicasts;
  Port<Put> put_reads;
  Port<PutOrder<Bits>> puts;
  Port<Slot> started;
  Port<HostWrite> refusals;

  void tick() {
    // Puts are left out: their engine can wait for host reads, which can wait for this kernel.
    if (issued.empty() || patterns.full() || contributions.full() || reductions.full() ||
        multicasts.full() || started.full() || refusals.full()) {
      return;
    }
    const Issue& issue = issued.read();
    if (issue.queued) {
      start_collective(issue);
    } else if (issue.command.is_put()) {
      start_put(issue.command);
    } else {
      FlowOrder order = stream_order(issue);
      order.is_advance = true;
      order.ready_frames = doorbell::kFrames.get(issue.command.doorbell);
      reductions.write(reduction_of(order, issue.command));
      multicasts.write(multicast_of(order, issue.command));
    }
  }

 private:
  static constexpr uint32_t kWordBytes = Word<Bits>::kBytes;

  static bool is_root(const Command& command) {
    return doorbell::kIsRoot.get(command.doorbell) != 0;
  }
  static bool is_count(uint32_t count, uint32_t most) { return count != 0 && count <= most; }
  static bool is_small(const Command& command) {
    return command.is(Opcode::kBarrier) || command.is(Opcode::kSmallAllreduce) ||
           command.is(Opcode::kSmallBroadcast) || command.is(Opcode::kSettle);
  }
  static bool folds(const Command& command) {
    return command.is(Opcode::kReduce) || command.is(Opcode::kAllreduce);
  }

  // Whether windows of this size, one for each sender, can lie in a buffer without overlapping.
  static bool fits(uint32_t windows, uint32_t senders = 1) {
    const uint32_t sharing_log = senders > 2 ? 2 : senders > 1 ? 1 : 0;
    return window::kSizeLog.get(windows) <= index_bits(kBufferWords) - sharing_log;
  }

  static bool is_well_formed(const Command& command) {
    const bool knows_fold = doorbell::kType.get(command.doorbell) < kElementTypes &&
                            doorbell::kOperation.get(command.doorbell) < kOperations;
    if (is_small(command)) return knows_fold || !command.is(Opcode::kSmallAllreduce);
    const uint32_t shape = command.arguments[argument::kLayout];
    const uint32_t ring_log = layout::kRingLog.get(shape);
    const uint32_t windows = command.arguments[argument::kFoldWindows];
    const bool can_fold = knows_fold && fits(windows, layout::kChildCount.get(shape)) &&
                          fits(windows >> window::kBits);
    return (folds(command) ? can_fold : command.is(Opcode::kBroadcast)) &&
           fits(command.arguments[argument::kMulticastWindow]) &&
           is_count(command.arguments[argument::kWords], kMaxStreamWords) &&
           is_count(layout::kTailBytes.get(shape), kWordBytes) &&
           layout::kChildCount.get(shape) <= kMaxChildren &&
           (ring_log == 0 || ring_log >= index_bits(2 * kProgressWords));
  }

  // Unknown values are refused, or belong to a command that does not fold.
  static Arithmetic arithmetic_of(const Command& command) {
    return {static_cast<ElementType>(doorbell::kType.get(command.doorbell) &
                                     low_mask(index_bits(kElementTypes))),
            static_cast<Operation>(doorbell::kOperation.get(command.doorbell) &
                                   low_mask(index_bits(kOperations)))};
  }

  void start_collective(const Issue& issue) {
    const Command& command = issue.command;
    const Slot slot = doorbell::kSlot.get(command.doorbell);
    started.write(slot);
    if (!issue.open || !is_well_formed(command)) {
      refusals.write(completion(slot, issue.number,
                                issue.open ? Outcome::kBadCommand : Outcome::kClosedGroup));
    } else if (is_small(command)) {
      patterns.write(pattern_of(issue));
      contributions.write({command.payload<Bits>(), slot});
    } else {
      const FlowOrder order = stream_order(issue);
      if (folds(command)) reductions.write(reduction_of(order, command));
      if (!command.is(Opcode::kReduce) || is_root(command)) {
        multicasts.write(multicast_of(order, command));
      }
    }
  }

  static Pattern pattern_of(const Issue& issue) {
    const Command& command = issue.command;
    Pattern pattern;
    pattern.slot = doorbell::kSlot.get(command.doorbell);
    pattern.number = issue.number;
    pattern.folds = command.is(Opcode::kSmallAllreduce);
    pattern.spreads = command.is(Opcode::kSmallBroadcast);
    pattern.settles = command.is(Opcode::kSettle);
    pattern.has_value = pattern.folds || (pattern.spreads && is_root(command));
    pattern.arithmetic = arithmetic_of(command);
    pattern.source_edge = doorbell::kSourceEdge.get(command.doorbell);
    return pattern;
  }

  // What the two engines' flows have in common.
  static FlowOrder stream_order(const Issue& issue) {
    const uint32_t(&arguments)[kArgumentCount] = issue.command.arguments;
    const uint32_t ring_log = layout::kRingLog.get(arguments[argument::kLayout]);
    FlowOrder order;
    order.slot = doorbell::kSlot.get(issue.command.doorbell);
    order.ready_frames = smaller(arguments[argument::kReadyFrames], kMaxStreamWords / kFrameWords);
    Flow& flow = order.flow;
    flow.number = issue.number;
    flow.generation = issue.generation;
    flow.words = arguments[argument::kWords];
    flow.source = arguments[argument::kSource];
    flow.destination = arguments[argument::kDestination];
    flow.ring_mask = ring_log == 0 ? ~0U : (1U << ring_log) - 1;
    flow.tail_bytes = layout::kTailBytes.get(arguments[argument::kLayout]);
    flow.arithmetic = arithmetic_of(issue.command);
    flow.turns_here = is_root(issue.command);
    for (uint32_t edge = 0; edge < kPeerEdges; ++edge) {
      flow.peers[edge] = arguments[argument::kParent + edge];
    }
    return order;
  }

  static EdgeMask children_of(const Command& command) {
    return ((1U << layout::kChildCount.get(command.arguments[argument::kLayout])) - 1) << 1U;
  }

  static FlowOrder reduction_of(FlowOrder order, const Command& command) {
    const uint32_t windows = command.arguments[argument::kFoldWindows];
    Flow& flow = order.flow;
    flow.window = window_of(windows);
    flow.host_window = window_of(windows >> window::kBits);
    flow.sources = children_of(command) | 1U << kHostEdge;
    flow.sinks = 1U << kParentEdge;
    flow.completes = command.is(Opcode::kReduce) && !is_root(command);
    return order;
  }

  static FlowOrder multicast_of(FlowOrder order, const Command& command) {
    const bool from_host = command.is(Opcode::kBroadcast) && is_root(command);
    Flow& flow = order.flow;
    flow.window = window_of(command.arguments[argument::kMulticastWindow]);
    flow.host_window = flow.window;
    flow.sources = 1U << (from_host ? kHostEdge : kParentEdge);
    flow.sinks = command.is(Opcode::kReduce) ? EdgeMask{} : children_of(command);
    if (!from_host) flow.sinks |= 1U << kHostEdge;
    flow.completes = true;
    return order;
  }

  void start_put(const Command& command) {
    constexpr uint32_t kSmallBytes = smaller(kWordBytes, 4 * argument::kRemoteOffset);
    const bool small = command.is(Opcode::kSmallPut);
    Put put;
    put.node = doorbell::kPutNode.get(command.doorbell);
    put.tail_bytes = doorbell::kPutTailBytes.get(command.doorbell);
    put.words = command.arguments[argument::kWords];
    put.source = command.arguments[argument::kSource];
    put.destination = command.arguments[argument::kRemoteOffset];
    const bool well_formed =
        small ? is_count(put.tail_bytes, kSmallBytes)
              : is_count(put.tail_bytes, kWordBytes) && is_count(put.words, kMaxStreamWords);
    if (!well_formed || puts.full() || put_reads.full()) {
      refusals.write(completion(kPutQueue, put_number_,
                                well_formed ? Outcome::kQueueFull : Outcome::kBadCommand));
    } else {
      puts.write({command.payload<Bits>(), put, put_number_, small});
      if (!small) put_reads.write(put);
    }
    ++put_number_;
  }

  Number put_number_;
};

}  // namespace hls
}  // namespace tutti
