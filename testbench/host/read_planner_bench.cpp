#include "rtl/read_planner_bench.hpp"

#include "testbench/common/stimulus.hpp"
#include "testbench/host/job_memory.hpp"

TEST_CASE("reads become bursts inside the job's memory that cross no page") {
  Bench<ReadPlanner<512>> bench;
  auto& dut = bench.dut();
  configure(bench, memory_settings());
  std::deque<HostRead> asked[kReaders];
  for (int count = 0; count < 400; ++count) {
    const HostRead read{random_header(bench.random(), random_length(bench.random(), 1)),
                        random_offset(bench.random())};
    asked[count % kReaders].push_back(read);
    bench.send(dut.reads[count % kReaders], read);
  }
  bench.drain();
  REQUIRE(bench.received(dut.planned).size() == 400);
  Bursts expected;
  for (const PlannedRead& planned : bench.received(dut.planned)) {
    const HostRead read = asked[planned.reader].at(0);
    asked[planned.reader].pop_front();
    CHECK(planned.header == read.header);
    CHECK(planned.refused == (uint64_t{read.offset} + read.header.words > kMemoryWords));
    if (!planned.refused) append(expected, reference_bursts(read.offset, read.header.words));
  }
  CHECK(as_pairs(bench.received(dut.bursts)) == expected);
}

TEST_CASE("readers take turns, at 3 cycles a read") {
  Bench<ReadPlanner<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  configure(bench, memory_settings());
  for (int count = 0; count < 6; ++count)
    bench.send(dut.reads[1 + count % 2], {random_header(bench.random(), 32), 64});
  bench.drain();
  CHECK(each_of(bench.received(dut.planned), [](const PlannedRead& read) {
          return uint32_t{read.reader};
        }) == std::vector<uint32_t>{1, 2, 1, 2, 1, 2});
  CHECK(latency(bench, dut.reads[1], dut.bursts) == 1 + 3);
  CHECK(duration(bench, dut.bursts) == 5 * 3 + 1);
}

TEST_CASE("a halted planner marks its end, and reads no more") {
  Bench<ReadPlanner<512>> bench;
  auto& dut = bench.dut();
  configure(bench, memory_settings());
  for (int count = 0; count < 20; ++count)
    bench.send(dut.reads[1], {random_header(bench.random(), 32), 48});
  bench.run(20);
  bench.send(dut.settings, {GENERATE(reg::kAlarm, reg::kReset), 1});
  bench.run(300);
  const auto& planned = bench.received(dut.planned);
  CHECK(planned.size() < 20);
  CHECK(std::ranges::count(planned, true, &PlannedRead::is_end) == 1);
  CHECK(planned.back().is_end);
  CHECK(bench.received(dut.bursts).size() == 2 * (planned.size() - 1));
}
