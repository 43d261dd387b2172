#include "rtl/put_sender_bench.hpp"

#include "testbench/common/stimulus.hpp"

TEST_CASE("small and large puts leave in order, with the job's key, a word a cycle") {
  const bool stalls = GENERATE(true, false);
  Bench<PutSender<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  if (!stalls) bench.set_stalls(0);
  configure(bench, {{reg::kJobKey, 0xBEEF}, {reg::kNode, 3}});
  std::vector<Header> headers;
  Words<512> words;
  std::vector<Number> numbers;
  for (uint32_t number = 0; number < 60; ++number) {
    const PutOrder<512> order{random_word(random),
                              {0, below(random, 9999), 1 + below(random, 100), random(), 8},
                              number,
                              below(random, 2) == 0};
    bench.send(dut.orders, order);
    numbers.emplace_back(number);
    for (uint32_t left = order.small ? 1 : order.put.words; left != 0;
         left -= headers.back().words) {
      Header header;
      header.node = order.put.node;
      header.engine = Engine::kPut;
      header.position = order.put.destination;
      header.words = std::min(32U, left);
      header.tail_bytes = 8;
      const Words<512> frame =
          order.small ? Words<512>{order.payload} : random_words(random, header.words);
      if (!order.small) send_packet(bench, dut.frames, header, frame);
      header.sequence = 0xBEEF;
      headers.push_back(header);
      append(words, frame);
    }
  }
  bench.drain();
  CHECK(bench.received(dut.network.heads) == headers);
  CHECK(bench.received(dut.network.words) == words);
  CHECK(each_of(bench.received(dut.completions), &HostWrite::number) == numbers);
  if (stalls) return;
  CHECK(latency(bench, dut.orders, dut.network.heads) == 2);
  CHECK(duration(bench, dut.network.words) == words.size());
}
