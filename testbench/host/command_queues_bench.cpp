#include "rtl/command_queues_bench.hpp"

#include "testbench/common/commands.hpp"
#include "testbench/common/stimulus.hpp"

namespace {

// Past the sweep that follows a reset, whose issues and changes come first.
struct QueuesBench : Bench<CommandQueues> {
  QueuesBench() { drain(); }

  void ring(Opcode opcode, uint32_t count = 1) {
    send_all(dut().doorbells, std::vector(count, command_of(opcode, 3)));
    drain(10);
  }
  void change(GroupAction action) { configure(*this, {group_setting(action, 3, 7)}); }
  void retire() {
    send(dut().retired, 3);
    drain(10);
  }
  std::vector<IssueKind> kinds() {
    const auto all = each_of(received(dut().issued), &Issue::kind);
    return {all.begin() + kGroupSlots, all.end()};
  }
  bool is_open() { return received(dut().changes).back().opens_group(); }
};

}  // namespace

TEST_CASE("after a reset, every slot is closed and its room taken back") {
  QueuesBench bench;
  REQUIRE(bench.received(bench.dut().issued).size() == kGroupSlots);
  for (uint32_t slot = 0; slot < kGroupSlots; ++slot) {
    const Issue& issue = bench.received(bench.dut().issued)[slot];
    CHECK((issue.kind == IssueKind::kRetired && issue.slot == slot));
    CHECK(bench.received(bench.dut().changes).at(slot).value ==
          group_setting(GroupAction::kClose, slot, 0).value);
  }
}

TEST_CASE("a close cancels the running command, and those behind it find the group closed") {
  enum Cause : uint8_t { kClose, kReopening, kOverflow };
  const Cause cause = GENERATE(kClose, kReopening, kOverflow);
  QueuesBench bench;
  auto& dut = bench.dut();
  bench.on_receive(dut.fetches, [&](const QueueEntry& entry) {
    bench.send(dut.fetched, command_of(Opcode::kBarrier, entry.slot));
  });
  bench.change(GroupAction::kOpen);
  bench.ring(Opcode::kAllreduce, kQueueDepth);
  REQUIRE(bench.is_open());
  if (cause == kOverflow) {
    bench.ring(Opcode::kBarrier);
  } else {
    bench.change(cause == kClose ? GroupAction::kClose : GroupAction::kJoin);
  }
  CHECK(!bench.is_open());
  CHECK(bench.kinds() == std::vector{IssueKind::kQueued, IssueKind::kClosed});

  for (uint32_t number = 1; number < kQueueDepth; ++number) {
    bench.retire();
    const Issue& issue = bench.received(dut.issued).back();
    CHECK((issue.kind == IssueKind::kQueued && issue.number == number && !issue.open));
  }
  bench.retire();
  CHECK(std::ranges::count(bench.kinds(), IssueKind::kQueued) == kQueueDepth);
  CHECK(std::ranges::count(bench.kinds(), IssueKind::kRetired) == 1);

  bench.change(GroupAction::kOpen);
  bench.ring(Opcode::kBarrier);
  const Issue& fresh = bench.received(dut.issued).back();
  CHECK((bench.is_open() && fresh.open && fresh.number == 0));
  CHECK(bench.received(dut.misuses).size() == (cause == kClose ? 0 : 1));
}

TEST_CASE("each group runs its commands singly and in order, beside a group that never ends") {
  constexpr uint32_t kGroups = 6;
  constexpr uint32_t kStuck = 5;
  QueuesBench bench;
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
    CHECK((issue.kind == IssueKind::kQueued && issue.open == (slot != 0)));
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
  QueuesBench bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  for (const Opcode opcode :
       {Opcode::kReduce, Opcode::kAdvance, Opcode::kPut, Opcode::kSmallPut, Opcode::kBarrier}) {
    bench.send(dut.doorbells, command_of(opcode, 3));
  }
  bench.drain();
  CHECK(bench.kinds() == std::vector{IssueKind::kQueued, IssueKind::kUnqueued, IssueKind::kUnqueued,
                                     IssueKind::kUnqueued});
  const uint64_t first = bench.cycles(dut.issued).at(kGroupSlots);
  CHECK(first == bench.cycles(dut.doorbells).at(0) + 2);
  CHECK(bench.cycles(dut.issued).back() == first + 3);
}

TEST_CASE("vectors may end with the memory and windows with their buffer, but no later") {
  constexpr uint32_t kMemoryWords = 5000;
  struct Limit {
    Opcode opcode;
    uint32_t ring_log;
    uint32_t argument;
    uint32_t greatest;
    bool RangesThatFit::* range;
  };
  using Fits = RangesThatFit;
  using enum Opcode;
  // All other arguments are 100.
  const Limit limits[] = {
      {kAllreduce, 0, argument::kSource, kMemoryWords - 100, &Fits::source},
      {kAllreduce, 0, argument::kDestination, kMemoryWords - 100, &Fits::destination},
      {kAllreduce, 0, argument::kWords, kMemoryWords - 100, &Fits::source},
      {kAllreduce, 10, argument::kSource, kMemoryWords - 1024, &Fits::source},
      {kAllreduce, 10, argument::kDestination, kMemoryWords - 1024, &Fits::destination},
      {kPut, 10, argument::kSource, kMemoryWords - 100, &Fits::source},
      {kExchange, 0, argument::kLanding, kMemoryWords - 100, &Fits::landing},
      {kExchange, 0, argument::kLandingWords, kMemoryWords - 100, &Fits::landing},
      {kAllreduce, 0, argument::kMulticastWindow, 0xB000, &Fits::multicast_window},
      {kAllreduce, 0, argument::kMulticastWindow, 2047, &Fits::multicast_window},
      {kAllreduce, 0, argument::kFoldWindows, 0x9000 | 512, &Fits::fold_windows}};
  QueuesBench bench;
  configure(bench, {{reg::kMemoryWords, kMemoryWords}});
  for (const Limit& limit : limits) {
    for (const uint32_t value : {limit.greatest, limit.greatest + 1, ~0U - 3}) {
      CAPTURE(limit.argument, value);
      Command command = command_of(limit.opcode, 3);
      std::ranges::fill(command.arguments, 100);
      command.arguments[argument::kLayout] =
          static_cast<uint32_t>(layout::kChildCount.put(3) | layout::kRingLog.put(limit.ring_log));
      command.arguments[limit.argument] = value;
      bench.send(bench.dut().doorbells, command);
      bench.drain(10);
      CHECK(bench.received(bench.dut().issued).back().fits.*limit.range ==
            (value == limit.greatest));
      bench.retire();
    }
  }

  // The host's window is the high half.
  Command command = command_of(kAllreduce, 3);
  command.arguments[argument::kFoldWindows] = (0x1000U | 2047U) << window::kBits;
  bench.send(bench.dut().doorbells, command);
  bench.drain(10);
  CHECK(!bench.received(bench.dut().issued).back().fits.fold_windows);
}
