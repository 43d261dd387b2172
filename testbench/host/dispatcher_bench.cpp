#include "rtl/dispatcher_bench.hpp"

#include "testbench/common/commands.hpp"
#include "testbench/common/stimulus.hpp"

namespace {

Issue notice_of(IssueKind kind, uint32_t slot) {
  return {{}, slot, 0, 0, kind};
}

Issue issue_of(Opcode opcode, uint64_t more = 0) {
  Issue issue{command_of(opcode, 9, more),   9, 1234, 5, IssueKind::kQueued, true,
              {true, true, true, true, true}};
  uint32_t(&arguments)[kArgumentCount] = issue.command.arguments;
  for (uint32_t index = 0; index < kArgumentCount; ++index) arguments[index] = 100 + index;
  arguments[argument::kLayout] = static_cast<uint32_t>(
      layout::kChildCount.put(2) | layout::kTailBytes.put(8) | layout::kRingLog.put(10));
  arguments[argument::kFoldWindows] = (0x9000 | 512) | (0x3000U | 16U) << 16U;
  arguments[argument::kMulticastWindow] = 0x1000 | 6;
  return issue;
}

Issue put_of(Opcode opcode, uint32_t tail_bytes) {
  Issue issue = issue_of(opcode);
  issue.command.doorbell =
      static_cast<uint32_t>(static_cast<uint32_t>(opcode) |
                            doorbell::kPutTailBytes.put(tail_bytes) | doorbell::kPutNode.put(77));
  issue.kind = IssueKind::kUnqueued;
  return issue;
}

Issue line_of(Opcode opcode, uint32_t children, uint64_t more = 0) {
  Issue issue = issue_of(opcode, more);
  issue.command.arguments[argument::kLayout] =
      static_cast<uint32_t>(layout::kChildCount.put(children) | layout::kTailBytes.put(8) |
                            layout::kOwnStretchFirst.put(1));
  issue.command.arguments[argument::kWords] = 115;  // Where the last stretch ends.
  return issue;
}

Issue exchange_of(uint32_t rule, uint32_t first, uint32_t end, uint64_t more = 0) {
  Issue issue = issue_of(Opcode::kExchange, doorbell::kPhaseRule.put(rule) | more);
  issue.command.arguments[argument::kSteps] = 105;
  issue.command.arguments[argument::kLanding] = 106;
  issue.command.arguments[argument::kPhases] = first | end << 16U;
  return issue;
}

Issue with(Issue issue, uint32_t index, uint64_t value) {
  issue.command.arguments[index] = static_cast<uint32_t>(value);
  return issue;
}

Issue without(Issue issue, bool RangesThatFit::* range) {
  issue.fits.*range = false;
  return issue;
}

// Sources, sinks and whether it completes.
using Role = std::tuple<uint32_t, uint32_t, bool>;
Role role_of(const FlowOrder& order) {
  return {order.flow.sources, order.flow.sinks, order.flow.completes};
}

}  // namespace

TEST_CASE("stream commands give each engine its role") {
  Bench<Dispatcher<512>> bench;
  auto& dut = bench.dut();
  for (const Opcode opcode : {Opcode::kReduce, Opcode::kAllreduce, Opcode::kBroadcast}) {
    for (const uint64_t root : {0, 1})
      bench.send(dut.issued, issue_of(opcode, doorbell::kIsRoot.put(root)));
  }
  bench.drain();
  constexpr uint32_t kParent = 1;
  constexpr uint32_t kChildren = 2 | 4;
  constexpr uint32_t kHost = 32;
  const Role gathers{kChildren | kHost, kParent, false};
  const Role spreads{kParent, kChildren | kHost, true};
  CHECK(each_of(bench.received(dut.reductions), role_of) ==
        std::vector<Role>{{kChildren | kHost, kParent, true}, gathers, gathers, gathers});
  CHECK(each_of(bench.received(dut.multicasts), role_of) ==
        std::vector<Role>{
            {kParent, kHost, true}, spreads, spreads, spreads, {kHost, kChildren, true}});
  CHECK(bench.received(dut.started).size() == 6);

  const FlowOrder& order = bench.received(dut.reductions).front();
  const Flow& flow = order.flow;
  CHECK(std::vector<uint32_t>{order.slot, flow.number, flow.generation, flow.words, flow.source,
                              flow.destination, order.ready_frames, flow.ring_mask, flow.tail_bytes,
                              flow.peers[0], flow.peers[4]} ==
        std::vector<uint32_t>{9, 1234, 5, 100, 101, 102, 104, 1023, 8, 107, 111});
  const Window multicast = bench.received(dut.multicasts).front().flow.window;
  CHECK(std::vector<uint32_t>{flow.window.base, flow.window.mask, flow.host_window.base,
                              flow.host_window.mask, multicast.base,
                              multicast.mask} == std::vector<uint32_t>{512, 511, 16, 7, 6, 1});
}

TEST_CASE("lines and rings use the reduction engine alone") {
  Bench<Dispatcher<512>> bench;
  auto& dut = bench.dut();
  const uint64_t last = doorbell::kIsRoot.put(1);
  for (const Opcode opcode : {Opcode::kScan, Opcode::kExscan})
    bench.send_all(dut.issued, {line_of(opcode, 0), line_of(opcode, 1), line_of(opcode, 1, last)});
  bench.send(dut.issued, line_of(Opcode::kReduceScatter, 1));
  bench.drain();
  constexpr uint32_t kParent = 1;
  constexpr uint32_t kChild = 2;
  constexpr uint32_t kHost = 32;
  const auto& orders = bench.received(dut.reductions);
  REQUIRE(each_of(orders, role_of) == std::vector<Role>{{kHost, kParent | kHost, true},
                                                        {kChild | kHost, kParent | kHost, true},
                                                        {kChild | kHost, kHost, true},
                                                        {kHost, kParent, true},
                                                        {kChild | kHost, kParent, true},
                                                        {kChild | kHost, 0, true},
                                                        {kChild | kHost, kParent, true}});
  for (size_t index = 0; index < orders.size(); ++index) {
    CHECK(orders[index].flow.exclusive == (index == 4 || index == 5));
    CHECK(orders[index].flow.scatters == (index == 6));
  }
  CHECK(orders[6].flow.keeps_first);
  CHECK(std::ranges::equal(orders[6].flow.stretch_ends, std::array{112U, 113U, 114U, 115U}));
  CHECK(bench.received(dut.multicasts).empty());
}

TEST_CASE("a small scan is a pattern that folds, with its payload or without") {
  Bench<Dispatcher<512>> bench;
  auto& dut = bench.dut();
  bench.send_all(dut.issued, {issue_of(Opcode::kSmallScan),
                              issue_of(Opcode::kSmallScan, doorbell::kIsExclusive.put(1)),
                              issue_of(Opcode::kSmallAllreduce)});
  const auto& patterns = bench.receive(dut.patterns, 3);
  CHECK(each_of(patterns, &Pattern::scans) == std::vector{true, true, false});
  CHECK(each_of(patterns, &Pattern::is_exclusive) == std::vector{false, true, false});
  for (const Pattern& pattern : patterns) CHECK((pattern.folds && pattern.has_value));
}

TEST_CASE("an exchange gets a pattern, a program, a landing and an account") {
  Bench<Dispatcher<512>> bench;
  auto& dut = bench.dut();
  const Issue longest = with(with(exchange_of(2, 0, kMaxPhases), argument::kSteps, kMaxSteps),
                             argument::kArrivals, kMaxSteps);
  bench.send_all(dut.issued, {exchange_of(0, 9, 3), exchange_of(1, 3, 9, doorbell::kVotes.put(1)),
                              notice_of(IssueKind::kRetired, 9), longest});
  bench.drain();
  using Numbers = std::vector<uint32_t>;
  const auto& patterns = bench.received(dut.patterns);
  REQUIRE(each_of(patterns, &Pattern::opens) == std::vector(3, true));
  CHECK(each_of(patterns, &Pattern::folds) == std::vector{false, true, false});
  CHECK(each_of(patterns, &Pattern::has_value) == std::vector{false, true, false});
  CHECK((patterns[1].arithmetic.type == ElementType::kU32 &&
         patterns[1].arithmetic.operation == Operation::kMax));
  CHECK(each_of(bench.received(dut.programs),
                [](const Program& p) {
                  return Numbers{p.offset,    p.steps,        p.number,    p.run.slot,
                                 p.scheduled, p.run.together, p.run.first, p.run.end};
                }) == std::vector<Numbers>{{104, 105, 1234, 9, 0, 0, 9, 3},
                                           {104, 105, 1234, 9, 1, 0, 3, 9},
                                           {104, kMaxSteps, 1234, 9, 1, 1, 0, kMaxPhases}});
  const BlockLanding& landing = bench.received(dut.landings).at(3);
  CHECK(Numbers{landing.offset, landing.words, landing.number, landing.slot, landing.generation} ==
        Numbers{106, 107, 1234, 9, 5});
  CHECK(each_of(bench.received(dut.landings), &BlockLanding::open) ==
        std::vector{true, true, false, true});
  CHECK(each_of(bench.received(dut.accounts), [](const Account& a) {
          return Numbers{a.arrivals, a.stages};
        }) == std::vector<Numbers>{{108, 2}, {108, 3}, {0, 0}, {kMaxSteps, 3}});
}

TEST_CASE("one exchange has the switch until it has completed, and a close reaches every engine") {
  Bench<Dispatcher<512>> bench;
  auto& dut = bench.dut();
  Issue other = exchange_of(1, 0, 4);
  other.slot = 10;
  bench.send_all(dut.issued, {exchange_of(1, 0, 4), other, notice_of(IssueKind::kRetired, 10),
                              notice_of(IssueKind::kClosed, 9), other,
                              notice_of(IssueKind::kRetired, 9), other});
  bench.drain();
  CHECK(each_of(bench.received(dut.refusals), &HostWrite::outcome) ==
        std::vector(2, Outcome::kBadCommand));
  CHECK(bench.received(dut.switch_claims) == std::vector{true, false, false, true});
  CHECK(each_of(bench.received(dut.programs), &Program::is_cancel) ==
        std::vector{false, true, false});
  CHECK(each_of(bench.received(dut.accounts), &Account::cancelled) ==
        std::vector{false, false, true, false, false});
  for (const auto* engine : {&dut.reductions, &dut.multicasts})
    CHECK(each_of(bench.received(*engine), &FlowOrder::is_cancel) == std::vector(3, true));
}

TEST_CASE("small commands, advances and puts take a cycle each") {
  Bench<Dispatcher<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  Issue advance = issue_of(Opcode::kAdvance, doorbell::kFrames.put(70));
  advance.kind = IssueKind::kUnqueued;
  bench.send_all(dut.issued, {issue_of(Opcode::kBarrier),
                              issue_of(Opcode::kSmallAllreduce, doorbell::kType.put(5)),
                              issue_of(Opcode::kSmallBroadcast, doorbell::kSourceEdge.put(21)),
                              issue_of(Opcode::kSmallBroadcast, doorbell::kIsRoot.put(1)), advance,
                              put_of(Opcode::kSmallPut, 60), put_of(Opcode::kPut, 64)});
  bench.drain();
  const auto& patterns = bench.received(dut.patterns);
  REQUIRE(each_of(patterns, &Pattern::has_value) == std::vector{false, true, false, true});
  CHECK((patterns[1].folds && patterns[1].arithmetic.type == ElementType::kF64));
  CHECK((patterns[2].spreads && patterns[2].source_edge == 21));
  CHECK(bench.received(dut.contributions).at(1).value.lane[7] == (uint64_t{115} << 32U | 114U));
  for (const auto* engine : {&dut.reductions, &dut.multicasts}) {
    const FlowOrder& order = bench.received(*engine).at(0);
    CHECK((order.is_advance && order.slot == 9 && order.ready_frames == 70));
  }
  CHECK(each_of(bench.received(dut.puts), &PutOrder<512>::small) == std::vector{true, false});
  const Put& put = bench.received(dut.put_reads).at(0);
  CHECK(std::vector<uint32_t>{put.node, put.words, put.source, put.destination} ==
        std::vector<uint32_t>{77, 100, 101, 115});
  CHECK(latency(bench, dut.issued, dut.patterns) == 2);
  CHECK(duration(bench, dut.patterns) == 4);
}

TEST_CASE("a bad command gets an error and starts nothing") {
  Bench<Dispatcher<512>> bench;
  auto& dut = bench.dut();
  const Issue ring = line_of(Opcode::kReduceScatter, 1);
  const Issue allreduce = issue_of(Opcode::kAllreduce);
  const uint64_t tail = layout::kTailBytes.put(8);
  const std::vector<Issue> bad = {
      issue_of(Opcode::kBarrier, doorbell::kOpcode.put(15)),
      issue_of(Opcode::kPut),
      issue_of(Opcode::kAdvance),
      issue_of(Opcode::kSmallAllreduce, doorbell::kType.put(kElementTypes)),
      issue_of(Opcode::kReduce, doorbell::kOperation.put(kOperations)),
      without(allreduce, &RangesThatFit::source),
      without(allreduce, &RangesThatFit::destination),
      without(allreduce, &RangesThatFit::fold_windows),
      without(allreduce, &RangesThatFit::multicast_window),
      without(exchange_of(0, 0, 0), &RangesThatFit::landing),
      with(allreduce, argument::kWords, 0),
      with(allreduce, argument::kWords, kMaxStreamWords + 1),
      with(allreduce, argument::kLayout, 0),
      with(allreduce, argument::kLayout, layout::kTailBytes.put(65)),
      with(allreduce, argument::kLayout, tail | layout::kChildCount.put(5)),
      with(allreduce, argument::kLayout, tail | layout::kRingLog.put(8)),
      line_of(Opcode::kScan, 2),
      line_of(Opcode::kExscan, 2),
      line_of(Opcode::kReduceScatter, 2),
      line_of(Opcode::kScan, 1, doorbell::kType.put(kElementTypes)),
      line_of(Opcode::kReduceScatter, 0),
      line_of(Opcode::kReduceScatter, 1, doorbell::kIsRoot.put(1)),
      with(ring, argument::kStretches, 114),
      with(ring, argument::kStretches + 1, 115),
      with(ring, argument::kStretches + 2, 116),
      with(ring, argument::kStretches + 3, 116),
      issue_of(Opcode::kSmallScan, doorbell::kOperation.put(kOperations)),
      exchange_of(3, 0, 1),
      exchange_of(1, 5, 4),
      exchange_of(2, 0, kMaxPhases + 1),
      with(exchange_of(0, 0, 0), argument::kSteps, kMaxSteps + 1),
      with(exchange_of(0, 0, 0), argument::kArrivals, kMaxSteps + 1),
      put_of(Opcode::kSmallPut, 61),
      without(put_of(Opcode::kPut, 8), &RangesThatFit::source),
      put_of(Opcode::kPut, 0)};
  Issue closed = issue_of(Opcode::kBarrier);
  closed.open = false;
  bench.send_all(dut.issued, bad);
  bench.send(dut.issued, closed);
  bench.drain();
  std::vector<Outcome> expected(bad.size(), Outcome::kBadCommand);
  expected.push_back(Outcome::kClosedGroup);
  CHECK(each_of(bench.received(dut.refusals), &HostWrite::outcome) == expected);
  CHECK((bench.received(dut.patterns).empty() && bench.received(dut.reductions).empty() &&
         bench.received(dut.multicasts).empty() && bench.received(dut.puts).empty()));
  CHECK((bench.received(dut.programs).empty() && bench.received(dut.landings).empty() &&
         bench.received(dut.accounts).empty()));

  bench.set_stalls(dut.puts, 1);
  bench.send_all(dut.issued, std::vector(3, put_of(Opcode::kSmallPut, 8)));
  const HostWrite& refusal = bench.receive(dut.refusals, expected.size() + 1).back();
  CHECK((refusal.outcome == Outcome::kQueueFull && refusal.queue == kPutQueue &&
         refusal.number == 5));
}
