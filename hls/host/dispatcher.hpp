// Checks each issued command and gives it to its engines, a command a cycle. A command that the
// card cannot run gets an error completion and changes nothing else.
#pragma once

#include "hls/host/dma.hpp"
#include "hls/host/orders.hpp"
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
  Port<Program> programs;
  Port<BlockLanding> landings;
  Port<Account> accounts;
  Port<Put> put_reads;
  Port<PutOrder<Bits>> puts;
  Port<Slot> started;
  Port<HostWrite> refusals;

  void tick() {
    // Puts are left out: their engine can wait for host reads, which can wait for this kernel.
    if (issued.empty() || patterns.full() || contributions.full() || reductions.full() ||
        multicasts.full() || programs.full() || landings.full() || accounts.full() ||
        started.full() || refusals.full()) {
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

  static bool is_count(uint32_t count, uint32_t most) { return count != 0 && count <= most; }
  static bool is_small(const Command& command) {
    return command.is(Opcode::kBarrier) || command.folds_inline() ||
           command.is(Opcode::kSmallBroadcast) || command.is(Opcode::kSettle);
  }
  static bool folds(const Command& command) {
    return command.is(Opcode::kReduce) || command.is(Opcode::kAllreduce) || command.is_line();
  }

  // Whether windows of this size, one for each sender, can lie in a buffer without overlapping.
  static bool fits(uint32_t windows, uint32_t senders = 1) {
    const auto fit_in = [&](uint32_t words) {
      return window::kSizeLog.get(windows) <= static_cast<uint32_t>(index_bits(words));
    };
    return senders > 2   ? fit_in(kBufferWords / 4)
           : senders > 1 ? fit_in(kBufferWords / 2)
                         : fit_in(kBufferWords);
  }

  static bool is_exchange_well_formed(const Command& command) {
    const uint32_t rule = doorbell::kPhaseRule.get(command.doorbell);
    const uint32_t range = command.arguments[argument::kPhases];
    const bool has_phases = rule <= static_cast<uint32_t>(PhaseRule::kAllPorts) &&
                            phases::kFirst.get(range) <= phases::kEnd.get(range) &&
                            phases::kEnd.get(range) <= kMaxPhases;
    return (rule == static_cast<uint32_t>(PhaseRule::kUnscheduled) || has_phases) &&
           command.arguments[argument::kSteps] <= kMaxSteps &&
           command.arguments[argument::kArrivals] <= kMaxSteps;
  }

  static bool is_ring_well_formed(const Command& command) {
    const uint32_t(&arguments)[kArgumentCount] = command.arguments;
    bool rising = arguments[argument::kStretches + kStretchEnds - 1] <= arguments[argument::kWords];
    for (uint32_t end = 1; end < kStretchEnds; ++end) {
      rising &= arguments[argument::kStretches + end - 1] <= arguments[argument::kStretches + end];
    }
    return rising && children_of(command) != 0 && !command.is_root();
  }

  static bool is_well_formed(const Command& command) {
    const bool knows_fold =
        can_fold(static_cast<ElementType>(doorbell::kType.get(command.doorbell)),
                 static_cast<Operation>(doorbell::kOperation.get(command.doorbell)));
    if (is_small(command)) return knows_fold || !command.folds_inline();
    if (command.is(Opcode::kExchange)) return is_exchange_well_formed(command);
    const uint32_t shape = command.arguments[argument::kLayout];
    const uint32_t ring_log = layout::kRingLog.get(shape);
    const uint32_t windows = command.arguments[argument::kFoldWindows];
    const bool may_fold = knows_fold && fits(windows, layout::kChildCount.get(shape)) &&
                          fits(windows >> window::kBits);
    return (folds(command) ? may_fold : command.is(Opcode::kBroadcast)) &&
           (!command.is(Opcode::kReduceScatter) || is_ring_well_formed(command)) &&
           fits(command.arguments[argument::kMulticastWindow]) &&
           is_count(command.arguments[argument::kWords], kMaxStreamWords) &&
           is_count(layout::kTailBytes.get(shape), kWordBytes) &&
           layout::kChildCount.get(shape) <= (command.is_line() ? 1 : kMaxChildren) &&
           (ring_log == 0 || ring_log >= index_bits(2 * kProgressWords));
  }

  void start_collective(const Issue& issue) {
    const Command& command = issue.command;
    started.write(command.slot());
    if (!issue.open || !is_well_formed(command)) {
      refusals.write(completion(command.slot(), issue.number,
                                issue.open ? Outcome::kBadCommand : Outcome::kClosedGroup));
    } else if (is_small(command) || command.is(Opcode::kExchange)) {
      patterns.write(pattern_of(issue));
      contributions.write({command.payload<Bits>(), command.slot()});
      if (command.is(Opcode::kExchange)) start_exchange(issue);
    } else {
      const FlowOrder order = stream_order(issue);
      if (folds(command)) reductions.write(reduction_of(order, command));
      if (command.is(Opcode::kReduce) ? command.is_root() : !command.is_line()) {
        multicasts.write(multicast_of(order, command));
      }
    }
  }

  void start_exchange(const Issue& issue) {
    programs.write(program_of(issue));
    landings.write(landing_of(issue));
    accounts.write(account_of(issue));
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
