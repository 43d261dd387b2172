#include "rtl/command_fetcher_bench.hpp"

#include <cstring>
#include "testbench/common/commands.hpp"
#include "testbench/common/stimulus.hpp"

TEMPLATE_TEST_CASE_SIG("ring entries come back as their group's commands", "", ((int Bits), Bits),
                       512, 128) {
  const bool stalls = GENERATE(true, false);
  Bench<CommandFetcher<Bits>> bench;
  auto& dut = bench.dut();
  if (!stalls) bench.set_stalls(0);
  const auto rings = random_words<Bits>(bench.random(), 64 * 16 * 128 * 8 / Bits);
  bench.on_receive(dut.reads, [&](const HostRead& read) {
    const auto first = rings.begin() + read.offset;
    send_packet(bench, dut.entries, read.header, Words<Bits>(first, first + read.header.words));
  });
  std::vector<std::vector<uint32_t>> expected;
  for (int count = 0; count < 100; ++count) {
    const QueueEntry entry{bench.random()(), bench.random()()};
    bench.send(dut.fetches, entry);
    std::vector<uint32_t>& words = expected.emplace_back(17);
    const size_t byte = size_t{entry.slot * 16 + entry.number % 16} * 128;
    std::memcpy(words.data(), reinterpret_cast<const char*>(rings.data()) + byte, 68);
    words.back() = (words.back() & ~0x3F0U) | entry.slot << 4U;
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.commands), words_of) == expected);
  if (stalls) return;
  CHECK(latency(bench, dut.fetches, dut.reads) == 2);
  CHECK(duration(bench, dut.entries.words) == 100 * (512 / Bits + 1));
}
