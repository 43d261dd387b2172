#include "rtl/crossbar_bench.hpp"

#include "testbench/common/stimulus.hpp"

namespace {

using CrossbarBench = Bench<Crossbar<512, 4>>;

void offer(CrossbarBench& bench, uint32_t input, const Words<512>& words) {
  if (input < 8) return bench.send_all(bench.dut().from_links[input], words);
  bench.send_all(bench.dut().from_engines[input - 8], words);
}

}  // namespace

TEST_CASE("words follow their transfers, and their room is given back") {
  CrossbarBench bench;
  auto& dut = bench.dut();
  Words<512> expected[10];
  std::vector<FrameWords> freed[13];
  for (int packet = 0; packet < 700; ++packet) {
    const uint32_t input = below(bench.random(), 13);
    const uint32_t exit = below(bench.random(), 10);
    if (!is_turn<4>(input, exit)) continue;
    const auto words = random_words(bench.random(), random_length(bench.random(), 1));
    bench.send(dut.transfers[exit], {input, words.size(), freed[input].size()});
    offer(bench, input, words);
    append(expected[exit], words);
    freed[input].emplace_back(words.size());
  }
  bench.drain();
  for (int exit = 0; exit < 9; ++exit) CHECK(bench.received(dut.exits[exit]) == expected[exit]);
  for (int lane = 0; lane < 8; ++lane) CHECK(bench.received(dut.freed_words[lane]) == freed[lane]);
}

TEST_CASE("all exits move a word a cycle at once") {
  CrossbarBench bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  constexpr uint32_t kInputs[] = {2, 12, 1, 5, 0, 10, 9, 11, 7};
  for (uint32_t exit = 0; exit < 9; ++exit) {
    for (uint32_t turn = 0; turn < 5; ++turn)
      bench.send(dut.transfers[exit], {kInputs[exit], 32, turn});
    offer(bench, kInputs[exit], random_words(bench.random(), 160));
  }
  bench.drain();
  for (uint32_t exit = 0; exit < 9; ++exit) {
    CHECK(latency(bench, dut.transfers[exit], dut.exits[exit]) == 4);
    CHECK(duration(bench, dut.exits[exit]) == 5 * 33 - 1);
  }
}
