#include "rtl/write_planner_bench.hpp"

#include "testbench/common/stimulus.hpp"
#include "testbench/host/job_memory.hpp"

namespace {

uint32_t entry_word(uint32_t queue, uint32_t number) {
  return ((64 + queue) * 16 + number % 16) * 2;
}

}  // namespace

TEST_CASE("data and completions become bursts in their writer's order") {
  Bench<WritePlanner<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  configure(bench, memory_settings());
  Bursts bursts;
  std::vector<uint32_t> tails;
  std::vector<int> receipts;  // The slot, or -1 for none.
  std::vector<uint64_t> statuses;
  std::vector<Slot> retired;
  bool refused = false;
  for (int count = 0; count < 300; ++count) {
    HostWrite write =
        completion(below(random, 65), random(), static_cast<Outcome>(below(random, 3)));
    write.offset = count < 200 ? below(random, kMemoryWords - 32) : random_offset(random);
    write.words = write.outcome == Outcome::kPending ? random_length(random, 1) : below(random, 2);
    write.tail_bytes = 1 + below(random, 64);
    write.receipt = {random(), write.outcome == Outcome::kPending && below(random, 2) == 0, false};
    bench.send(dut.writes[1], write);
    if (write.outcome == Outcome::kPending) {
      const Bursts data = reference_bursts(write.offset, write.words);
      const bool fits = uint64_t{write.offset} + write.words <= kMemoryWords;
      if (fits) append(bursts, data);
      refused |= !fits;
      tails.insert(tails.end(), data.size() - 1, 64);
      tails.push_back(write.tail_bytes);
      receipts.resize(tails.size(), -1);
      if (write.receipt.wanted) receipts.back() = static_cast<int>(write.receipt.slot);
      continue;
    }
    for (uint32_t word = 1 - write.words; word < 2; ++word) {
      append(bursts, reference_bursts(entry_word(write.queue, write.number) + word, 1));
      tails.push_back(word == 0 ? 64 : 16);
    }
    const bool done = write.outcome == Outcome::kDone;
    statuses.push_back(uint64_t{write.offset} << 32U | write.number << 16U |
                       static_cast<uint32_t>(write.outcome));
    if (done && write.queue != kPutQueue) retired.emplace_back(write.queue);
  }
  bench.drain();
  CHECK(refused);
  CHECK(as_pairs(bench.received(dut.bursts)) == bursts);
  CHECK(bench.received(dut.retired) == retired);
  std::vector<PlannedWrite> planned = bench.received(dut.planned);
  CHECK(each_of(planned, [](const PlannedWrite& write) { return uint32_t{write.tail_bytes}; }) ==
        tails);
  receipts.resize(tails.size(), -1);
  CHECK(each_of(planned, [](const PlannedWrite& write) {
          return write.receipt.wanted ? static_cast<int>(write.receipt.slot) : -1;
        }) == receipts);
  std::erase_if(planned, [](const PlannedWrite& write) { return !write.is_status; });
  CHECK(each_of(planned, &PlannedWrite::status) == statuses);
}

TEST_CASE("a completion takes 3 cycles, and tells its command's time") {
  Bench<WritePlanner<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  configure(bench, memory_settings());
  bench.send(dut.started, 7);
  bench.run(500);
  for (const auto& writer : dut.writes) bench.send(writer, completion(7, 0, Outcome::kDone));
  bench.drain();
  const PlannedWrite& first = bench.received(dut.planned).at(0);
  CHECK(first.cycles == 500 + 2);
  CHECK(first.vouches);
  CHECK(bench.received(dut.completed).size() == kWriters);
  CHECK(latency(bench, dut.writes[0], dut.bursts) == 1 + 3);
  CHECK(duration(bench, dut.bursts) == (kWriters - 1) * 3 + 1);
}

TEST_CASE("an alarm is the last write, and none follows a reset") {
  const bool alarm_first = GENERATE(true, false);
  Bench<WritePlanner<512>> bench;
  auto& dut = bench.dut();
  configure(bench, memory_settings());
  for (int count = 0; count < 20; ++count)
    bench.send(dut.writes[0], completion(7, 0, Outcome::kDone));
  bench.run(20);
  if (!alarm_first) bench.send(dut.settings, {reg::kReset, 0});
  bench.send_all(dut.settings, {{reg::kAlarm, 0xABCD}, {reg::kReset, 0}});
  bench.run(300);
  const auto& planned = bench.received(dut.planned);
  CHECK(planned.size() < 20);
  CHECK(planned.back().is_end);
  const PlannedWrite& last = planned.at(planned.size() - 2);
  CHECK(last.is_alarm == alarm_first);
  CHECK(last.status == (alarm_first ? 0xABCD00000006 : 2));
  CHECK(as_pairs(bench.received(dut.bursts)).back() ==
        reference_bursts(entry_word(alarm_first ? 65 : 7, 0) + 1, 1).front());
}
