#include "rtl/dispatcher_bench.hpp"

#include "testbench/common/commands.hpp"
#include "testbench/common/stimulus.hpp"

namespace {

Issue issue_of(Opcode opcode, uint64_t more = 0) {
  Issue issue{command_of(opcode, 9, more), 1234, 5, true, true};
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
  issue.queued = false;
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

TEST_CASE("small commands, advances and puts take a cycle each") {
  Bench<Dispatcher<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  Issue advance = issue_of(Opcode::kAdvance, doorbell::kFrames.put(70));
  advance.queued = false;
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
  const auto with = [](uint32_t index, uint64_t value) {
    Issue issue = issue_of(Opcode::kAllreduce);
    issue.command.arguments[index] = static_cast<uint32_t>(value);
    return issue;
  };
  const uint64_t tail = layout::kTailBytes.put(8);
  const std::vector<Issue> bad = {
      issue_of(Opcode::kBarrier, doorbell::kOpcode.put(15)),
      issue_of(Opcode::kPut),
      issue_of(Opcode::kAdvance),
      issue_of(Opcode::kSmallAllreduce, doorbell::kType.put(kElementTypes)),
      issue_of(Opcode::kReduce, doorbell::kOperation.put(kOperations)),
      with(argument::kFoldWindows, 0xB000),
      with(argument::kFoldWindows, 0xC0000000),
      with(argument::kMulticastWindow, 0xC000),
      with(argument::kWords, 0),
      with(argument::kWords, kMaxStreamWords + 1),
      with(argument::kLayout, 0),
      with(argument::kLayout, layout::kTailBytes.put(65)),
      with(argument::kLayout, tail | layout::kChildCount.put(5)),
      with(argument::kLayout, tail | layout::kRingLog.put(8)),
      put_of(Opcode::kSmallPut, 61),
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

  bench.set_stalls(dut.puts, 1);
  bench.send_all(dut.issued, std::vector(3, put_of(Opcode::kSmallPut, 8)));
  const HostWrite& refusal = bench.receive(dut.refusals, expected.size() + 1).back();
  CHECK((refusal.outcome == Outcome::kQueueFull && refusal.queue == kPutQueue &&
         refusal.number == 4));
}
