#include "rtl/read_collector_bench.hpp"

#include "testbench/common/stimulus.hpp"

TEST_CASE("beats go to their reader, refused reads give zeros, and errors are counted") {
  const bool stalls = GENERATE(true, false);
  Bench<ReadCollector<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  if (!stalls) bench.set_stalls(0);
  std::vector<Header> headers[kReaders];
  Words<512> words[kReaders];
  size_t failures = 0;
  for (int count = 0; count < 20 * kReaders; ++count) {
    const PlannedRead read{random_header(random, random_length(random, 1)), count % kReaders,
                           stalls && below(random, 8) == 0};
    bench.send(dut.planned, read);
    headers[read.reader].push_back(read.header);
    for (const Word<512>& word : random_words(random, read.header.words)) {
      const bool fails = read.refused || below(random, 50) == 0;
      if (!read.refused)
        bench.send(dut.beats, {word, fails ? AxiResponse::kSlaveError : AxiResponse::kOkay, false});
      words[read.reader].push_back(read.refused ? Word<512>{} : word);
      failures += fails ? 1 : 0;
    }
  }
  bench.drain();
  for (int reader = 0; reader < kReaders; ++reader) {
    CHECK(bench.received(dut.readers[reader].heads) == headers[reader]);
    CHECK(bench.received(dut.readers[reader].words) == words[reader]);
    CHECK(bench.cycles(dut.readers[reader].heads).size() == 20);
  }
  CHECK(bench.received(dut.failures).size() == failures);
  if (stalls) return;
  CHECK(latency(bench, dut.planned, dut.readers[0].words) == 3);
  // The first beats wait one cycle for their plan.
  CHECK(duration(bench, dut.beats) == bench.cycles(dut.beats).size() + 1);
}
