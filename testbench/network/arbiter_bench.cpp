#include "rtl/arbiter_bench.hpp"

#include "testbench/common/stimulus.hpp"

namespace {

using ArbiterBench = Bench<Arbiter<4>>;
constexpr uint32_t kWidth = 6;
constexpr uint32_t kHeight = 5;
constexpr uint32_t kLinkInputs = 8;
constexpr uint32_t kInputs = 13;
constexpr uint32_t kDiscard = 9;

uint32_t address(uint32_t x, uint32_t y) {
  return x | y << 10U;
}

void place(ArbiterBench& bench, uint32_t x, uint32_t y) {
  configure(bench,
            {{reg::kNode, address(x, y)}, {reg::kLastNode, address(kWidth - 1, kHeight - 1)}});
}

void offer(ArbiterBench& bench, uint32_t input, const Header& header) {
  if (input < kLinkInputs) return bench.send(bench.dut().from_links[input], header);
  bench.send(bench.dut().from_engines[input - kLinkInputs], header);
}

// The exit and channel, by counting steps round the ring.
std::pair<uint32_t, uint32_t> expected_hop(uint32_t x, uint32_t y, const Header& header,
                                           uint32_t input) {
  const uint32_t own[] = {x, y};
  const uint32_t goal[] = {header.node % 1024, header.node / 1024};
  const uint32_t size[] = {kWidth, kHeight};
  if (goal[0] >= kWidth || goal[1] >= kHeight || header.engine > Engine::kExchange)
    return {kDiscard, 0};
  for (uint32_t axis = 0; axis < 2; ++axis) {
    const uint32_t up = (goal[axis] + size[axis] - own[axis]) % size[axis];
    const uint32_t down = size[axis] - up;
    if (up == 0) continue;
    const bool upward = up < down || (up == down && own[axis] % 2 == 0);
    const bool wraps = upward ? own[axis] + 1 == size[axis] : own[axis] == 0;
    const uint32_t opposite_port = 2 * axis + (upward ? 1 : 0);
    return {2 * axis + (upward ? 0 : 1), wraps || input == 2 * opposite_port + 1};
  }
  return {4 + static_cast<uint32_t>(header.engine), 0};
}

// By input: the exits that it has wires to, from 8 down to 0.
constexpr uint32_t kTurns[kInputs] = {0b11111'1110, 0b11111'1110, 0b11111'1101, 0b11111'1101,
                                      0b11111'1000, 0b11111'1000, 0b11111'0100, 0b11111'0100,
                                      0b00001'1111, 0b00110'1111, 0b00110'1111, 0b01000'1111,
                                      0b10000'1111};

}  // namespace

TEST_CASE("headers take the shorter way, in order, each with its transfer") {
  const auto [x, y] = GENERATE(table<uint32_t, uint32_t>({{0, 4}, {5, 0}, {2, 2}}));
  ArbiterBench bench(x);
  auto& dut = bench.dut();
  place(bench, x, y);
  Credits freed[4];
  for (int port = 0; port < 4; ++port) {
    bench.on_receive(dut.exits[port], [&, port](const Header& header) {
      freed[port].channels[header.channel].words += header.words;
      ++freed[port].channels[header.channel].packets;
      bench.send(dut.credits[port], freed[port]);
    });
  }
  std::vector<Header> headers[kDiscard + 1][kInputs];
  std::vector<uint32_t> turns[kDiscard + 1][kInputs];
  for (uint32_t input = 0; input < kInputs; ++input) {
    for (uint32_t count = 0, turn = 0; count < 100; ++count) {
      Random& random = bench.random();
      Header header = random_header(random, random_length(random, 0));
      header.node = address(below(random, 2) == 0 ? x : below(random, kWidth + 1),
                            below(random, kHeight + 1));
      header.position = input;
      if (count % 25 == 0) header.engine = static_cast<Engine>(kEngines + below(random, 3));
      offer(bench, input, header);
      auto [exit, channel] = expected_hop(x, y, header, input);
      if ((kTurns[input] >> exit & 1U) == 0) exit = kDiscard;
      header.channel = channel;
      headers[exit][input].push_back(header);
      if (header.words != 0) turns[exit][input].push_back(turn++ % 64 * 100 + header.words);
    }
  }
  bench.drain();

  size_t unroutable = 0;
  for (uint32_t input = 0; input < kInputs; ++input) {
    for (uint32_t exit = 0; exit <= kDiscard; ++exit) {
      std::vector<uint32_t> seen;
      for (const Transfer<4>& transfer : bench.received(dut.transfers[exit])) {
        if (transfer.input == input) seen.push_back(transfer.turn * 100 + transfer.words);
      }
      CHECK(seen == turns[exit][input]);
      if (exit == kDiscard) continue;
      std::vector<Header> left = bench.received(dut.exits[exit]);
      std::erase_if(left, [&](const Header& header) { return header.position != input; });
      CHECK(left == headers[exit][input]);
    }
    unroutable += headers[kDiscard][input].size();
  }
  CHECK(bench.received(dut.unroutable).size() == unroutable);
  for (const auto& port : dut.freed_packets) CHECK(bench.received(port).size() == 200);
}

TEST_CASE("a link gets no more than its far end holds, shared fairly, and blocks no other") {
  const auto [words, fitting] = GENERATE(table<uint32_t, size_t>({{32, 16}, {0, 64}}));
  ArbiterBench bench;
  auto& dut = bench.dut();
  place(bench, 2, 2);
  Header header;
  header.node = address(3, 2);
  header.words = words;
  for (uint32_t count = 0; count < 160; ++count) {
    header.position = count % 2;
    offer(bench, kLinkInputs + count % 2, header);
  }
  bench.run(600);
  const auto& sent = bench.received(dut.exits[0]);
  CHECK(sent.size() == fitting);
  CHECK(static_cast<size_t>(std::ranges::count(sent, 0U, &Header::position)) == fitting / 2);

  header.node = address(1, 2);
  offer(bench, kLinkInputs + 2, header);
  bench.send(dut.credits[0], {{{3 * words, 3}, {}, {}}});
  bench.run(100);
  CHECK(sent.size() == fitting + 3);
  CHECK(bench.received(dut.exits[1]).size() == 1);
}

TEST_CASE("a header passes in 4 cycles") {
  ArbiterBench bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  place(bench, 2, 2);
  Header header;
  header.node = address(3, 2);
  for (int count = 0; count < 11; ++count) offer(bench, 2, header);
  bench.drain();
  CHECK(latency(bench, dut.from_links[2], dut.exits[0]) == 1 + 4);
  CHECK(duration(bench, dut.exits[0]) == 10 * 4 + 1);
}
