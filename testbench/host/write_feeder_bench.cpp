#include "rtl/write_feeder_bench.hpp"

#include "testbench/common/stimulus.hpp"

TEST_CASE("planned bursts get their beats, strobes and ends") {
  const bool stalls = GENERATE(true, false);
  Bench<WriteFeeder<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  if (!stalls) bench.set_stalls(0);
  std::vector<WriteBeat<512>> expected;
  size_t refused = 0;
  for (int count = 0; count < 120; ++count) {
    const bool is_status = below(random, 4) == 0;
    const PlannedWrite burst{random(),
                             below(random, 1000),
                             below(random, kDataWriters),
                             is_status ? 1 : random_length(random, 1),
                             1 + below(random, 64),
                             is_status,
                             stalls && below(random, 8) == 0};
    const Words<512> words =
        is_status ? Words<512>{{{burst.cycles, burst.status}}} : random_words(random, burst.words);
    bench.send(dut.planned, burst);
    if (!is_status) bench.send_all(dut.words[burst.writer], words);
    refused += burst.refused ? 1 : 0;
    if (burst.refused) continue;
    for (const Word<512>& word : words) expected.push_back({word, ~uint64_t{0}, false});
    expected.back().strobe = ~uint64_t{0} >> (64 - burst.tail_bytes);
    expected.back().last = true;
  }
  bench.drain();
  const auto& beats = bench.received(dut.beats);
  CHECK(each_of(beats, &WriteBeat<512>::data) == each_of(expected, &WriteBeat<512>::data));
  CHECK(each_of(beats, &WriteBeat<512>::strobe) == each_of(expected, &WriteBeat<512>::strobe));
  CHECK(each_of(beats, &WriteBeat<512>::last) == each_of(expected, &WriteBeat<512>::last));

  bench.send_all(dut.responses, {{AxiResponse::kOkay}, {AxiResponse::kDecodeError}});
  bench.drain();
  CHECK(bench.received(dut.failures).size() == refused + 1);
  if (stalls) return;
  CHECK(latency(bench, dut.planned, dut.beats) == 2);
  CHECK(duration(bench, dut.beats) == expected.size());
}
