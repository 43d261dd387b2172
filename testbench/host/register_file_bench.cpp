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
  CHECK(read(bench, reg::kFaults) == 0);
  write(bench, reg::kJobKey, 7);
  bench.drain();
  CHECK(shape::kUsed.get(read(bench, reg::kShape)) == 1);

  bench.send_all(dut.incident(Counter::kStalePuts), {{}, {}, {}});
  bench.drain();
  CHECK(read(bench, reg::kCounters + 4 * static_cast<uint32_t>(Counter::kStalePuts)) == 3);
  CHECK(bench.received(dut.first_fault).empty());

  bench.send_all(dut.bad_frames[2], {{}, {}});
  bench.drain();
  CHECK(read(bench, reg::kCounters + 8) == 2);
  CHECK(read(bench, reg::kFaults) == (1U << 2U | 1U << static_cast<uint32_t>(Counter::kStalePuts)));
  CHECK(bench.received(dut.first_fault).size() == 1);
}

TEST_CASE("a doorbell takes one cycle") {
  RegisterBench bench;
  bench.set_stalls(0);
  for (uint32_t count = 0; count < 20; ++count) write(bench, reg::kDoorbell, count);
  bench.drain();
  CHECK(latency(bench, bench.dut().write_data, bench.dut().commands) == 2);
  CHECK(duration(bench, bench.dut().commands) == 20);
}
