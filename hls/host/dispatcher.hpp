// Checks each issued command and gives it to its engines, a command a cycle. A command that the
// card cannot run gets an error completion and changes nothing else. The engines also hear through
// here, and so in the same order, that a command is cancelled or over.
#pragma once

#include "hls/host/command_checks.hpp"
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
  Port<bool> switch_claims;
  Port<Put> put_reads;
  Port<PutOrder<Bits>> puts;
  Port<Slot> started;
  Port<HostWrite> refusals;

  void tick() {
    if (!issued.empty() && has_room()) dispatch(issued.read());
  }

 private:
  // Puts are left out: their engine can wait for host reads, which can wait for this kernel.
  bool has_room() const {
    return !patterns.full() && !contributions.full() && !reductions.full() && !multicasts.full() &&
           !programs.full() && !landings.full() && !accounts.full() && !switch_claims.full() &&
           !started.full() && !refusals.full();
  }

  void dispatch(const Issue& issue) {
    const CommandChecks<Bits> checks(issue);
    if (issue.kind == IssueKind::kQueued) {
      start_collective(issue, checks.is_good_collective());
    } else if (issue.kind == IssueKind::kUnqueued && issue.command.is_put()) {
      start_put(issue.command, checks.is_good_put());
    } else {
      reductions.write(reduction_of(issue));
      multicasts.write(multicast_of(issue));
      if (issue.kind != IssueKind::kUnqueued) end_exchange(issue);
    }
  }

  void start_collective(const Issue& issue, bool well_formed) {
    const Command& command = issue.command;
    const bool wants_switch = command.is(Opcode::kExchange) && is_scheduled(command);
    started.write(issue.slot);
    if (!issue.open || !well_formed || (wants_switch && switch_taken_)) {
      refusals.write(completion(issue.slot, issue.number,
                                issue.open ? Outcome::kBadCommand : Outcome::kClosedGroup));
    } else if (command.is_small() || command.is(Opcode::kExchange)) {
      patterns.write(pattern_of(issue));
      contributions.write({command.payload<Bits>(), issue.slot});
      if (command.is(Opcode::kExchange)) start_exchange(issue);
    } else {
      if (command.folds_stream()) reductions.write(reduction_of(issue));
      if (command.is(Opcode::kReduce) ? command.is_root() : !command.is_line()) {
        multicasts.write(multicast_of(issue));
      }
    }
  }

  void start_exchange(const Issue& issue) {
    programs.write(program_of(issue));
    landings.write(landing_of(issue));
    accounts.write(account_of(issue));
    if (!is_scheduled(issue.command)) return;
    switch_claims.write(true);
    switch_taken_ = true;
    switch_owner_ = issue.slot;
  }

  // Like the flows' orders, these are harmless if the command was of another kind.
  void end_exchange(const Issue& issue) {
    if (issue.kind == IssueKind::kClosed) {
      programs.write(program_of(issue));
    } else {
      landings.write(landing_of(issue));
    }
    accounts.write(account_of(issue));
    if (!switch_taken_ || switch_owner_ != issue.slot) return;
    switch_claims.write(false);
    switch_taken_ = issue.kind == IssueKind::kClosed;
  }

  void start_put(const Command& command, bool well_formed) {
    const bool small = command.is(Opcode::kSmallPut);
    Put put;
    put.node = doorbell::kPutNode.get(command.doorbell);
    put.tail_bytes = doorbell::kPutTailBytes.get(command.doorbell);
    put.words = command.arguments[argument::kWords];
    put.source = command.arguments[argument::kSource];
    put.destination = command.arguments[argument::kRemoteOffset];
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
  Slot switch_owner_;
  bool switch_taken_ = false;
};

}  // namespace hls
}  // namespace tutti
