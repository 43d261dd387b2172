#include "rtl/register_file_bench.hpp"

#include "testbench/common/commands.hpp"
#include "testbench/common/stimulus.hpp"

namespace {

using RegisterBench = Bench<RegisterFile<512, 4, 2>>;

void write(RegisterBench& bench, uint32_t address, uint32_t value, uint32_t strobe = 0xF) {
  bench.send(bench.dut().write_address, {address});
  bench.send(bench.dut().write_data, {value, strobe});
}

uint32_t read(RegisterBench& bench, uint32_t address) {
  auto& dut = bench.dut();
  bench.send(dut.read_address, {address});
  return bench.receive(dut.read_data, bench.received(dut.read_data).size() + 1).back().data;
}

}  // namespace

TEST_CASE("writes become commands and settings, unless they are partial") {
  RegisterBench bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  Command staged;
  std::vector<Command> commands;
  std::vector<uint32_t> settings;
  std::vector<AxiResponse> responses;
  for (int count = 0; count < 500; ++count) {
    const auto value = static_cast<uint32_t>(random());
    const uint32_t kind = below(random, 4);
    const uint32_t index = below(random, kArgumentCount);
    const bool whole = below(random, 10) != 0;
    write(bench,
          kind == 0 ? reg::kDoorbell : (kind == 1 ? reg::kEdges : reg::kArguments) + 4 * index,
          value, whole ? 0xF : 0x7);
    responses.push_back(whole ? AxiResponse::kOkay : AxiResponse::kSlaveError);
    if (whole && kind == 1) settings.push_back(value ^ (reg::kEdges + 4 * index));
    if (whole && kind != 1) (kind == 0 ? staged.doorbell : staged.arguments[index]) = value;
    if (whole && kind == 0) commands.push_back(staged);
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.commands), words_of) == each_of(commands, words_of));
  CHECK(each_of(bench.received(dut.write_response), &WriteResponse::response) == responses);
  for (const auto& listener : dut.settings) {
    CHECK(each_of(bench.received(listener), [](const Setting& s) { return s.value ^ s.address; }) ==
          settings);
  }
}

TEST_CASE("the card names itself and counts incidents") {
  RegisterBench bench;
  auto& dut = bench.dut();
  CHECK(read(bench, reg::kIdentity) == kCardIdentity);
  CHECK(read(bench, reg::kVersion) == kInterfaceVersion);
  CHECK(read(bench, reg::kShape) == (64 | 4U << 8U | 64U << 12U));
  write(bench, reg::kJobKey, 7);
  bench.drain();
  CHECK(shape::kUsed.get(read(bench, reg::kShape)) == 1);

  bench.send_all(dut.incident(Counter::kStalePuts), {{}, {}, {}});
  bench.drain();
  CHECK(read(bench, reg::kCounters + 4 * static_cast<uint32_t>(Counter::kStalePuts)) == 3);
  bench.send_all(dut.completed,
                 {EngineCounter::kPut, EngineCounter::kBarrier, EngineCounter::kPut});
  bench.drain();
  CHECK(read(bench, reg::of_engine(EngineCounter::kPut)) == 2);
  CHECK(read(bench, reg::of_engine(EngineCounter::kExchange)) == 0);
  CHECK(read(bench, reg::kAlarm) == 0);
}

TEST_CASE("a port's registers are read from its link") {
  RegisterBench bench;
  auto& dut = bench.dut();
  for (uint32_t port = 0; port < 4; ++port) {
    bench.on_receive(dut.link_queries[port], [&, port](PortRegister which) {
      bench.send(dut.link_answers[port], 100 * port + static_cast<uint32_t>(which));
    });
  }
  for (uint32_t port = 0; port < 4; ++port) {
    CHECK(read(bench, 0x300 + 0x20 * port + 24) == 100 * port + 6);
    CHECK(read(bench, 0x300 + 0x20 * port + 28) == 0);
  }
}

TEST_CASE("the first alarm is kept and announced, and lasts until a reset has drained") {
  RegisterBench bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  write(bench, reg::kNode, 0x123);
  write(bench, reg::kJobKey, 7);
  write(bench, reg::kAlarm, 1);
  bench.drain();
  CHECK(bench.received(dut.write_response).back().response == AxiResponse::kSlaveError);
  const uint32_t kind = GENERATE(range(1U, 9U));
  const uint32_t expected =
      kind == 1 ? 0x310007 : (kind == 5 ? 9U << 24U : 0) | kind << 16U | 0x123;
  switch (static_cast<AlarmKind>(kind)) {
    case AlarmKind::kSilentLink: bench.send(dut.link_alarms[3], expected); break;
    case AlarmKind::kFailedRead: bench.send(dut.incident(Counter::kFailedReads), {}); break;
    case AlarmKind::kFailedWrite: bench.send(dut.incident(Counter::kFailedWrites), {}); break;
    case AlarmKind::kMissedHeartbeat: write(bench, reg::kWatchdog, 1); break;
    case AlarmKind::kAborted: write(bench, reg::kAbort, 9); break;
    case AlarmKind::kUnroutable: bench.send(dut.incident(Counter::kUnroutable), {}); break;
    case AlarmKind::kMisplacedBlock: bench.send(dut.incident(Counter::kMisplacedBlocks), {}); break;
    default: bench.send(dut.incidents[kFirstHarmless - 1], {});
  }
  bench.run(kTickCycles + 10);
  bench.send(dut.link_alarms[0], 0x10001);
  write(bench, reg::kDoorbell, 0);
  bench.drain();
  CHECK(read(bench, reg::kAlarm) == expected);
  CHECK(bench.received(dut.settings[1]).back().address == reg::kAlarm);
  CHECK(bench.received(dut.settings[1]).back().value == expected);
  CHECK(bench.received(dut.commands).empty());

  bench.set_stalls(dut.settings[0], 1);
  for (int count = 0; count < 3; ++count) write(bench, reg::kProbe, 0);
  write(bench, reg::kReset, 0);
  bench.send(dut.drained[kind % 2], {});
  bench.run(50);
  CHECK(shape::kResetting.get(read(bench, reg::kShape)) == 1);
  bench.send(dut.drained[1 - kind % 2], {});
  bench.run(20);
  CHECK(read(bench, reg::kShape) == (64 | 4U << 8U | 64U << 12U));
  CHECK(read(bench, reg::kAlarm) == 0);
  CHECK(read(bench, reg::kCounters) == 0);
}

TEST_CASE("a doorbell takes one cycle") {
  RegisterBench bench;
  bench.set_stalls(0);
  for (uint32_t count = 0; count < 20; ++count) write(bench, reg::kDoorbell, count);
  bench.drain();
  CHECK(latency(bench, bench.dut().write_data, bench.dut().commands) == 2);
  CHECK(duration(bench, bench.dut().commands) == 20);
}
