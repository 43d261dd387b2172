#include "rtl/put_receiver_bench.hpp"

#include "testbench/common/stimulus.hpp"

TEST_CASE("this job's well-formed puts reach the host, each announced with its last word") {
  const bool stalls = GENERATE(true, false);
  Bench<PutReceiver<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  if (!stalls) bench.set_stalls(0);
  configure(bench, {{reg::kJobKey, 42}});
  using Write = std::tuple<uint32_t, uint32_t, uint32_t>;
  std::vector<Write> writes;
  Words<512> words;
  for (int count = 0; count < 100; ++count) {
    Header header = random_header(random, random_length(random, stalls ? 0 : 1));
    header.sequence = stalls && below(random, 5) == 0 ? 43 : 42;
    header.signal = stalls && below(random, 8) == 0 ? header.signal : Signal::kData;
    header.tail_bytes = stalls ? below(random, 70) : 64;
    const auto payload = random_words(random, header.words);
    send_packet(bench, dut.network, header, payload);
    if (header.sequence != 42 || payload.empty() || header.signal != Signal::kData) continue;
    if (header.tail_bytes == 0 || header.tail_bytes > 64) continue;
    writes.emplace_back(header.position, header.words, header.tail_bytes);
    append(words, payload);
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.host.heads), [](const HostWrite& w) {
          return Write(w.offset, w.words, w.tail_bytes);
        }) == writes);
  CHECK(bench.received(dut.host.words) == words);
  CHECK(bench.received(dut.stale).size() == 100 - writes.size());
  if (stalls) return;
  CHECK(latency(bench, dut.network.words, dut.host.words) == 2);
  CHECK(duration(bench, dut.host.words) == words.size());
  CHECK(bench.cycles(dut.host.heads).back() == bench.cycles(dut.host.words).back());
}
