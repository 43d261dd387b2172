#include "rtl/put_splitter_bench.hpp"

#include "testbench/common/stimulus.hpp"

TEST_CASE("a put is read in whole frames and a last one, a frame a cycle") {
  const bool stalls = GENERATE(true, false);
  Bench<PutSplitter<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  if (!stalls) bench.set_stalls(0);
  std::vector<HostRead> expected;
  const std::vector<uint32_t> lengths = {1, 31, 32, 33, 64, 65, 1000};
  for (const uint32_t words : lengths) {
    const Put put{below(random, 1U << 30U), below(random, 1U << 30U), words, random(),
                  1 + below(random, 64)};
    bench.send(dut.puts, put);
    for (uint32_t done = 0; done < words; done += 32) {
      HostRead& read = expected.emplace_back();
      read.offset = put.source + done;
      read.header.node = put.node;
      read.header.engine = Engine::kPut;
      read.header.position = put.destination + done;
      read.header.words = std::min(32U, words - done);
      read.header.tail_bytes = 64;
    }
    expected.back().header.tail_bytes = put.tail_bytes;
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.reads), &HostRead::header) ==
        each_of(expected, &HostRead::header));
  CHECK(each_of(bench.received(dut.reads), &HostRead::offset) ==
        each_of(expected, &HostRead::offset));
  if (stalls) return;
  CHECK(latency(bench, dut.puts, dut.reads) == 3);
  CHECK(duration(bench, dut.reads) == expected.size() + lengths.size() - 1);
}
