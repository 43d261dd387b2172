// A queue for each group, which issues its commands one at a time and never waits for another
// group. Only counts are kept here: a command that has to wait is fetched from the host's ring.
#pragma once

#include "hls/host/command.hpp"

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

  void tick() {
    if (!settings.empty()) {
      apply(settings.read());
    } else if (fetches.full()) {
      return;
    } else if (!retired.empty()) {
      retire(retired.read());
    } else if (!issued.full() && !(fetched.empty() && doorbells.empty())) {
      const bool was_fetched = !fetched.empty();
      admit(was_fetched ? fetched.read() : doorbells.read(), was_fetched);
    }
  }

 private:
  struct Group {
    Number number;  // Of the running command, or else of the next.
    UInt<index_bits(kQueueDepth + 1)> waiting;
    Generation generation;
    bool open = false;
    bool busy = false;
  };

  void apply(const Setting& setting) {
    Group fresh;
    fresh.generation = group::kGeneration.get(setting.value);
    fresh.open = setting.opens_group();
    if (fresh.open || setting.is_group(GroupAction::kClose)) {
      groups_.set(group::kSlot.get(setting.value), fresh);
    }
  }

  void retire(Slot slot) {
    Group group = groups_.get(slot);
    ++group.number;
    group.busy = group.waiting != 0;
    if (group.busy) {
      --group.waiting;
      fetches.write({slot, group.number});
    }
    groups_.set(slot, group);
  }

  void admit(const Command& command, bool was_fetched) {
    const Slot slot = command.slot();
    Group group = groups_.get(slot);
    const bool joins_queue = !was_fetched && !command.is_put() && !command.is(Opcode::kAdvance);
    if (joins_queue && group.busy) {
      ++group.waiting;
    } else if (joins_queue && doorbell::kFromRing.get(command.doorbell) != 0) {
      fetches.write({slot, group.number});
    } else {
      issued.write(
          {command, group.number, group.generation, joins_queue || was_fetched, group.open});
    }
    group.busy = true;
    if (joins_queue) groups_.set(slot, group);
  }

  Table<Group, kGroupSlots> groups_;
};

}  // namespace hls
}  // namespace tutti
