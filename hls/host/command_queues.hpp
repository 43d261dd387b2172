// A queue for each group, which issues its commands one at a time and never waits for another
// group. Only counts are kept here: a command that has to wait is fetched from the host's ring.
//
// It also decides whether a group is open. A host that overfills a queue, or reopens one that is
// not empty, closes the group instead. A reset leaves memories as they were, so after one this
// kernel spends a cycle on each slot to make the whole card forget it.
#pragma once

#include "hls/host/command_ranges.hpp"

namespace tutti {
namespace hls {

struct CommandQueues : Kernel<CommandQueues> {
  Stream<Setting> settings;
  Stream<Command> doorbells;
  Stream<Command> fetched;
  // A place for every group, so that the host writer never waits here.
  Stream<Slot, kGroupSlots> retired;
  Port<QueueEntry> fetches;
  Port<Issue> issued;
  Port<Setting> changes;  // The openings and closings that took effect.
  Port<Incident> misuses;

  void tick() {
    const bool has_setting = !settings.empty();
    if (has_setting && !changes_group(settings.peek())) {
      const Setting& setting = settings.read();
      if (setting.address == reg::kMemoryWords) memory_words_ = setting.value;
      return;
    }
    if (issued.full() || fetches.full() || changes.full() || misuses.full()) return;

    // All of these share one look-up, and one path for the command's wide arguments.
    const bool was_fetched = !fetched.empty();
    Issue issue{was_fetched ? fetched.peek() : doorbells.peek()};
    const Slot slot = sweeping_ || overflowed_ ? forced_slot_
                      : has_setting            ? Slot{group::kSlot.get(settings.peek().value)}
                      : !retired.empty()       ? retired.peek()
                                               : issue.command.slot();
    Group group = groups_.get(slot);
    issue.slot = slot;
    issue.number = group.number;
    issue.generation = group.generation;
    issue.open = group.open;
    issue.fits = ranges_that_fit(issue.command, memory_words_);

    if (sweeping_) {
      sweep(issue, group);
    } else if (overflowed_) {
      overflowed_ = false;
      misuses.write({});
      close(issue, group);
    } else if (has_setting) {
      apply(settings.read(), issue, group);
    } else if (!retired.empty()) {
      retired.read();
      retire(issue, group);
    } else if (was_fetched) {
      fetched.read();
      start(issue, group);
    } else if (!doorbells.empty()) {
      admit(doorbells.read(), issue, group);
    } else {
      return;
    }
    groups_.set(slot, group);
  }

 private:
  struct Group {
    Number number;  // Of the running command, or else of the next.
    UInt<index_bits(kQueueDepth)> waiting;
    Generation generation;
    bool open = false;
    bool busy = false;
    bool holds_room = false;  // The running command has windows, a landing or the switch.
  };

  static bool changes_group(const Setting& setting) {
    return setting.address == reg::kGroup && !setting.is_group(GroupAction::kSelect);
  }

  void apply(const Setting& setting, Issue& issue, Group& group) {
    if (!setting.opens_group() || group.busy) {
      if (setting.opens_group()) misuses.write({});
      return close(issue, group);
    }
    group = {};
    group.generation = group::kGeneration.get(setting.value);
    group.open = true;
    changes.write({reg::kGroup, setting.value});
  }

  static Setting closing(Slot slot) {
    constexpr uint64_t kAction = group::kAction.put(static_cast<uint32_t>(GroupAction::kClose));
    return {reg::kGroup, static_cast<uint32_t>(kAction | group::kSlot.put(slot))};
  }

  void sweep(Issue& issue, Group& group) {
    group = {};
    changes.write(closing(issue.slot));
    issue.kind = IssueKind::kRetired;
    issued.write(issue);
    sweeping_ = forced_slot_ != kGroupSlots - 1;
    ++forced_slot_;
  }

  void close(Issue& issue, Group& group) {
    group.open = false;
    changes.write(closing(issue.slot));
    issue.kind = IssueKind::kClosed;
    if (group.holds_room) issued.write(issue);
  }

  void retire(Issue& issue, Group& group) {
    issue.kind = IssueKind::kRetired;
    if (group.holds_room) issued.write(issue);
    group.holds_room = false;
    ++group.number;
    group.busy = group.waiting != 0;
    if (!group.busy) return;
    --group.waiting;
    fetches.write({issue.slot, group.number});
  }

  void start(Issue& issue, Group& group) {
    issue.kind = IssueKind::kQueued;
    issued.write(issue);
    group.holds_room = !issue.command.is_small();
  }

  void admit(const Command& command, Issue& issue, Group& group) {
    if (command.is_put() || command.is(Opcode::kAdvance)) {
      issue.kind = IssueKind::kUnqueued;
      return issued.write(issue);
    }
    if (group.busy) {
      overflowed_ = group.waiting == kQueueDepth - 1;
      forced_slot_ = issue.slot;
      if (!overflowed_) ++group.waiting;
    } else if (doorbell::kFromRing.get(command.doorbell) != 0) {
      fetches.write({issue.slot, group.number});
    } else {
      start(issue, group);
    }
    group.busy = true;
  }

  Table<Group, kGroupSlots> groups_;
  uint32_t memory_words_ = 0;
  Slot forced_slot_;
  bool sweeping_ = true;
  bool overflowed_ = false;
};

}  // namespace hls
}  // namespace tutti
