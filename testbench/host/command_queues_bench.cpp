#include "rtl/command_queues_bench.hpp"

#include "testbench/common/commands.hpp"
#include "testbench/common/stimulus.hpp"

TEST_CASE("each group runs its commands singly and in order, beside a group that never ends") {
  constexpr uint32_t kGroups = 6;
  constexpr uint32_t kStuck = 5;
  Bench<CommandQueues> bench;
  auto& dut = bench.dut();
  for (uint32_t slot = 1; slot < kGroups; ++slot)
    configure(bench, {group_setting(slot % 2 == 0 ? GroupAction::kOpen : GroupAction::kJoin, slot,
                                    slot + 7)});

  std::vector<Command> rings[kGroups];
  uint32_t issued[kGroups] = {};
  uint32_t retired[kGroups] = {};
  bench.on_receive(dut.fetches, [&](const QueueEntry& entry) {
    bench.send(dut.fetched, rings[entry.slot].at(entry.number));
  });
  bench.on_receive(dut.issued, [&](const Issue& issue) {
    const uint32_t slot = doorbell::kSlot.get(issue.command.doorbell);
    REQUIRE(issued[slot] == retired[slot]);
    CHECK(issue.number == issued[slot]);
    CHECK(issue.command.arguments[0] == issued[slot]++);
    CHECK((issue.queued && issue.open == (slot != 0)));
    CHECK(issue.generation == (slot == 0 ? 0 : slot + 7));
  });
  bench.each_cycle([&] {
    const uint32_t slot = below(bench.random(), kGroups);
    if (slot != kStuck && retired[slot] < issued[slot]) {
      bench.send(dut.retired, slot);
      ++retired[slot];
    } else if (rings[slot].size() < std::min(60U, retired[slot] + kQueueDepth)) {
      Command command =
          command_of(Opcode::kBarrier, slot, doorbell::kFromRing.put(bench.random()()));
      command.arguments[0] = static_cast<uint32_t>(rings[slot].size());
      rings[slot].push_back(command);
      if (doorbell::kFromRing.get(command.doorbell) != 0) command.arguments[0] = 999;
      bench.send(dut.doorbells, command);
    }
  });
  bench.run_until([&] { return std::count(retired, retired + kGroups, 60) == kGroups - 1; });
  CHECK(issued[kStuck] == 1);
}

TEST_CASE("an idle queue issues in one cycle, and puts and advances pass a busy one") {
  Bench<CommandQueues> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  for (const Opcode opcode :
       {Opcode::kReduce, Opcode::kAdvance, Opcode::kPut, Opcode::kSmallPut, Opcode::kBarrier}) {
    bench.send(dut.doorbells, command_of(opcode, 3));
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.issued), &Issue::queued) ==
        std::vector{true, false, false, false});
  CHECK(latency(bench, dut.doorbells, dut.issued) == 2);
  CHECK(duration(bench, dut.issued) == 4);
}
