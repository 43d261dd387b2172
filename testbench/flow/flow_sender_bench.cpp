#include "rtl/flow_sender_bench.hpp"

#include "testbench/common/stimulus.hpp"

TEST_CASE("actions reach the network, the host and the reader in order") {
  Bench<FlowSender<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  using Write = std::tuple<uint32_t, uint32_t, Outcome>;
  std::vector<Header> headers;
  std::vector<Header> reads;
  std::vector<Write> writes;
  Words<512> to_network;
  Words<512> to_host;
  for (int count = 0; count < 300; ++count) {
    const auto kind = static_cast<ActionKind>(below(random, 4));
    const bool moves = kind == ActionKind::kMove;
    const FlowAction action{
        random_header(random, moves || kind == ActionKind::kRead ? random_length(random, 1) : 0),
        below(random, 9999),
        random(),
        kind,
        moves && below(random, 4) != 0,
        moves && below(random, 2) != 0,
        below(random, 2) != 0,
        below(random, 4) == 0};
    const Outcome ending = action.cancelled ? Outcome::kClosedGroup : Outcome::kDone;
    bench.send(dut.actions, action);
    const auto words = random_words(random, moves ? uint32_t{action.header.words} : 0);
    for (const Word<512>& word : words) bench.send(dut.operands, {word, {}});
    if (action.to_network || kind == ActionKind::kSignal) headers.push_back(action.header);
    if (action.to_network) append(to_network, words);
    if (action.to_host) append(to_host, words);
    if (action.to_host) writes.emplace_back(action.host_offset, words.size(), Outcome::kPending);
    if (kind == ActionKind::kRead) reads.push_back(action.header);
    if (kind == ActionKind::kReport)
      writes.emplace_back(action.header.position, 0, action.finished ? ending : Outcome::kRunning);
  }
  bench.drain();
  CHECK(bench.received(dut.network.heads) == headers);
  CHECK(bench.received(dut.network.words) == to_network);
  CHECK(bench.received(dut.host.words) == to_host);
  CHECK(each_of(bench.received(dut.host.heads),
                [](const HostWrite& w) { return Write(w.offset, w.words, w.outcome); }) == writes);
  CHECK(each_of(bench.received(dut.reads), &HostRead::header) == reads);
}

TEST_CASE("moves follow each other without a gap, and the host hears of each with its last word") {
  Bench<FlowSender<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  bench.send_all(dut.actions, std::vector(10, FlowAction{random_header(bench.random(), 32), 0, 0,
                                                         ActionKind::kMove, true, true, false}));
  bench.send_all(dut.operands, std::vector<Operand<512>>(320));
  bench.drain();
  CHECK(latency(bench, dut.actions, dut.network.words) == 3);
  CHECK(duration(bench, dut.network.words) == 320);
  CHECK(bench.cycles(dut.host.heads).at(0) == bench.cycles(dut.host.words).at(31));
}
