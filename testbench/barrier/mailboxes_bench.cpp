#include "rtl/mailboxes_bench.hpp"

#include <map>
#include "testbench/common/stimulus.hpp"

TEST_CASE(
    "messages for open groups are stored and announced, and greetings passed on, one a cycle") {
  const bool stalls = GENERATE(true, false);
  Bench<Mailboxes<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  if (!stalls) bench.set_stalls(0);
  configure(bench,
            {group_setting(GroupAction::kOpen, 0, 1), group_setting(GroupAction::kJoin, 63, 0),
             group_setting(GroupAction::kOpen, 21, 1), group_setting(GroupAction::kClose, 21, 1),
             group_setting(GroupAction::kSelect, 42, 0)});
  bench.send(dut.acquaintances, {0xABCDEF, 63, 17});
  bench.drain();
  using Item = std::tuple<uint32_t, uint32_t, uint32_t, News>;
  std::vector<Item> news = {{0, 0, 0, News::kOpen},
                            {63, 0, 0, News::kJoin},
                            {21, 0, 0, News::kOpen},
                            {21, 0, 0, News::kClose},
                            {63, 17, 3, News::kAcquaintance}};
  std::vector<Header> greetings;
  std::map<uint32_t, Word<512>> stored;
  size_t stale = 0;
  for (int count = 0; count < 600; ++count) {
    Header header = random_header(random, below(random, stalls ? 3 : 2));
    header.slot = 21 * below(random, 4);
    header.generation = below(random, 2);
    if (count % 4 != 0) header.signal = Signal::kData;
    const auto words = random_words(random, header.words);
    send_packet(bench, dut.network, header, words);
    if (words.empty() && (header.signal == Signal::kOffer || header.signal == Signal::kGrant)) {
      greetings.push_back(header);
      continue;
    }
    if (words.size() > 1 || header.signal != Signal::kData ||
        header.slot != (header.generation == 0 ? 63 : 0)) {
      ++stale;
      continue;
    }
    news.emplace_back(header.slot, header.edge, header.sequence % 4, News::kMessage);
    if (!words.empty())
      stored[header.slot * 64 + header.sequence % 2 * 32 + header.edge] = words[0];
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.arrivals),
                [](const Arrival& a) { return Item(a.slot, a.edge, a.run, a.news); }) == news);
  CHECK(bench.received(dut.arrivals).at(4).peer == 0xABCDEF);
  CHECK(bench.received(dut.greetings) == greetings);
  CHECK(bench.received(dut.stale).size() == stale);

  Words<512> expected;
  for (const auto& [index, word] : stored) {
    bench.send(dut.requests, index);
    expected.push_back(word);
  }
  bench.drain();
  CHECK(bench.received(dut.mail) == expected);
  if (stalls) return;
  CHECK(duration(bench, dut.network.heads) == 600);
  CHECK(latency(bench, dut.requests, dut.mail) == 3);
  CHECK(duration(bench, dut.mail) == expected.size());
}
