#include "rtl/write_feeder_bench.hpp"

#include "testbench/common/stimulus.hpp"

namespace {

void loop_back(Bench<WriteFeeder<512>>& bench) {
  auto& dut = bench.dut();
  bench.on_receive(dut.fed_out, [&](const FedBurst& burst) { bench.send(dut.fed_in, burst); });
}

}  // namespace

TEST_CASE("planned bursts get their beats, strobes and ends") {
  const bool stalls = GENERATE(true, false);
  Bench<WriteFeeder<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  if (!stalls) bench.set_stalls(0);
  loop_back(bench);
  std::vector<WriteBeat<512>> expected;
  bench.on_receive(dut.beats, [&](const WriteBeat<512>& beat) {
    if (beat.last) bench.send(dut.responses, {});
  });
  for (int count = 0; count < 120; ++count) {
    const bool is_status = below(random, 4) == 0;
    const PlannedWrite burst{random(),
                             below(random, 1000),
                             below(random, kDataWriters),
                             is_status ? 1 : random_length(random, 1),
                             1 + below(random, 64),
                             {},
                             is_status};
    const Words<512> words =
        is_status ? Words<512>{{{burst.cycles, burst.status}}} : random_words(random, burst.words);
    bench.send(dut.planned, burst);
    if (!is_status) bench.send_all(dut.words[burst.writer], words);
    for (const Word<512>& word : words) expected.push_back({word, ~uint64_t{0}, false});
    expected.back().strobe = ~uint64_t{0} >> (64 - burst.tail_bytes);
    expected.back().last = true;
  }
  bench.drain();
  const auto& beats = bench.received(dut.beats);
  CHECK(each_of(beats, &WriteBeat<512>::data) == each_of(expected, &WriteBeat<512>::data));
  CHECK(each_of(beats, &WriteBeat<512>::strobe) == each_of(expected, &WriteBeat<512>::strobe));
  CHECK(each_of(beats, &WriteBeat<512>::last) == each_of(expected, &WriteBeat<512>::last));
  CHECK(bench.received(dut.failures).empty());
  CHECK(bench.received(dut.receipts).empty());
  if (stalls) return;
  CHECK(latency(bench, dut.planned, dut.beats) == 2);
  CHECK(duration(bench, dut.beats) == expected.size());
}

TEST_CASE("a receipt follows its own burst's response") {
  Bench<WriteFeeder<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  loop_back(bench);
  std::vector<PlannedWrite> bursts(150);
  for (PlannedWrite& burst : bursts) {
    burst.words = 1 + below(random, 3);
    burst.receipt = {random(), below(random, 2) == 0, below(random, 2) == 0};
    bench.send(dut.planned, burst);
    bench.send_all(dut.words[0], random_words(random, burst.words));
  }
  bench.run(600);

  const auto fields = [](const Receipt& r) { return std::pair<uint32_t, bool>(r.slot, r.relayed); };
  std::vector<Receipt> due;
  for (const PlannedWrite& burst : bursts) {
    bench.run(30);
    REQUIRE(each_of(bench.received(dut.receipts), fields) == each_of(due, fields));
    bench.send(dut.responses, {});
    if (burst.receipt.wanted) due.push_back(burst.receipt);
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.receipts), fields) == each_of(due, fields));
}

TEST_CASE("a completion waits for its data's response, and is not written if that has failed") {
  enum Fate : uint8_t { kWritten, kFailed, kRefused };
  const Fate fate = GENERATE(kWritten, kFailed, kRefused);
  Bench<WriteFeeder<512>> bench;
  auto& dut = bench.dut();
  loop_back(bench);
  const PlannedWrite data{0, 0, 0, 1, 64, {3, true, false}, false, fate == kRefused};
  PlannedWrite done{0, 0, 0, 1, 16, {}, true};
  done.vouches = true;
  PlannedWrite alarm = done;
  alarm.is_alarm = true;
  PlannedWrite end;
  end.is_end = true;
  bench.send_all(dut.planned, {data, done, alarm, end});
  bench.send(dut.words[0], {});
  bench.run(100);
  if (fate != kRefused) {
    CHECK(bench.received(dut.beats).size() == 1);
    bench.send(dut.responses, {fate == kFailed ? AxiResponse::kSlaveError : AxiResponse::kOkay});
  }
  bench.send(dut.responses, {});
  bench.drain();
  const auto& beats = bench.received(dut.beats);
  CHECK(beats.at(beats.size() - 2).strobe == (fate == kWritten ? 0xFFFF : 0));
  CHECK(beats.back().strobe == 0xFFFF);
  CHECK(bench.received(dut.receipts).size() == (fate == kWritten ? 1 : 0));
  CHECK(bench.received(dut.failures).size() == (fate == kWritten ? 0 : 1));
  CHECK(bench.received(dut.drained).empty());
  bench.send(dut.responses, {});
  bench.drain();
  CHECK(bench.received(dut.drained).size() == 1);
}
