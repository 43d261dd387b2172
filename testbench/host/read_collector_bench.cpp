#include "rtl/read_collector_bench.hpp"

#include "testbench/common/stimulus.hpp"

TEST_CASE("beats go to their reader") {
  const bool stalls = GENERATE(true, false);
  Bench<ReadCollector<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  if (!stalls) bench.set_stalls(0);
  std::vector<Header> headers[kReaders];
  Words<512> words[kReaders];
  for (int count = 0; count < 20 * kReaders; ++count) {
    const PlannedRead read{random_header(random, random_length(random, 1)), count % kReaders};
    bench.send(dut.planned, read);
    headers[read.reader].push_back(read.header);
    for (const Word<512>& word : random_words(random, read.header.words)) {
      bench.send(dut.beats, {word, AxiResponse::kOkay, false});
      words[read.reader].push_back(word);
    }
  }
  bench.drain();
  for (int reader = 0; reader < kReaders; ++reader) {
    CHECK(bench.received(dut.readers[reader].heads) == headers[reader]);
    CHECK(bench.received(dut.readers[reader].words) == words[reader]);
    CHECK(bench.cycles(dut.readers[reader].heads).size() == 20);
  }
  CHECK(bench.received(dut.failures).empty());
  if (stalls) return;
  CHECK(latency(bench, dut.planned, dut.readers[0].words) == 3);
  // The first beats wait one cycle for their plan.
  CHECK(duration(bench, dut.beats) == bench.cycles(dut.beats).size() + 1);
}

TEST_CASE("nothing is handed on after a failure or a halt, and every beat is still taken") {
  enum Cause : uint8_t { kError, kRefusal, kHalt };
  const Cause cause = GENERATE(kError, kRefusal, kHalt);
  Bench<ReadCollector<512>> bench;
  auto& dut = bench.dut();
  const Header header = random_header(bench.random(), 8);
  const auto send_beats = [&](size_t count) {
    bench.send_all(dut.beats, std::vector<ReadBeat<512>>(count));
  };
  bench.send(dut.planned, {header, 1});
  send_beats(cause == kRefusal ? 8 : 5);
  bench.drain();
  bench.set_stalls(dut.readers[2].words, 1);
  if (cause == kRefusal) bench.send(dut.planned, {header, 1, true});
  if (cause == kHalt) configure(bench, {{reg::kReset, 0}});
  if (cause != kRefusal) {
    bench.send(dut.beats, {{}, cause == kError ? AxiResponse::kSlaveError : AxiResponse::kOkay});
    send_beats(2);
  }
  bench.send(dut.planned, {header, 2});
  bench.send(dut.planned, {header, 2, true, true});
  send_beats(7);
  bench.drain();
  CHECK(bench.received(dut.drained).empty());
  send_beats(1);
  bench.drain();
  CHECK(bench.received(dut.drained).size() == 1);
  CHECK(bench.received(dut.readers[1].words).size() == (cause == kRefusal ? 8 : 5));
  CHECK(bench.received(dut.readers[2].heads).empty());
  CHECK(bench.received(dut.failures).empty() == (cause == kHalt));
}

TEST_CASE("a reader that takes words but no headers holds the reads back") {
  Bench<ReadCollector<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(dut.readers[0].heads, 1);
  std::vector<Header> headers;
  for (int count = 0; count < 6; ++count) {
    headers.push_back(random_header(bench.random(), 1));
    bench.send(dut.planned, {headers.back(), 0});
    bench.send(dut.beats, {});
  }
  bench.run(100);
  CHECK(bench.received(dut.readers[0].words).size() == 2);
  bench.set_stalls(0);
  bench.drain();
  CHECK(bench.received(dut.readers[0].heads) == headers);
}
