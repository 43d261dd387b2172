#include "rtl/flow_buffer_bench.hpp"

#include "testbench/common/stimulus.hpp"

namespace {

Header data_header(const Landing& landing, uint32_t edge, uint32_t position, uint32_t words) {
  Header header;
  header.slot = landing.slot;
  header.generation = landing.generation;
  header.sequence = landing.number;
  header.edge = edge;
  header.position = position;
  header.words = words;
  return header;
}

}  // namespace

TEST_CASE("each child's words come back from its own window, whatever else is sent") {
  Bench<FlowBuffer<512, 2>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  const Landing landings[] = {{7, {100, 63}, 3, 9, 0b11110}, {8, {1024, 31}, 60, 2, 0b11110}};
  bench.send_all(dut.landings, {landings[0], landings[1]});
  bench.drain();
  Words<512> expected;
  std::vector<uint32_t> limits;
  for (uint32_t round = 0, position = 0; round < 12; ++round) {
    const uint32_t words = random_length(random, 1);
    std::vector<Span> spans;
    for (uint32_t index = 0; index < 8; ++index) {
      const Landing& landing = landings[index / 4];
      Header header = data_header(landing, 1 + index % 4, position, words);
      const auto payload = random_words(random, words);
      send_packet(bench, dut.packets[index % 2], header, payload);
      append(expected, payload);
      limits.push_back(position + words);
      spans.push_back({landing.window, position, header.edge, words, {}, landing.slot});

      if (round % 3 == 0) ++header.sequence;
      if (round % 3 == 1) ++header.generation;
      if (round % 3 == 2) header.edge = index % 2 == 0 ? 0 : header.edge + 8;
      send_packet(bench, dut.packets[index % 2], header, random_words(random, words));
    }
    bench.drain();
    bench.send_all(dut.spans, spans);
    bench.drain();
    position += words;
  }
  CHECK(each_of(bench.received(dut.operands), &Operand<512>::word) == expected);
  CHECK(each_of(bench.received(dut.events),
                [](const FlowEvent& event) { return uint32_t{event.limit}; }) == limits);
  CHECK(bench.received(dut.stale).size() == limits.size());
  CHECK(bench.received(dut.overlaps).empty());

  Header grant = data_header(landings[0], 2, 500, 0);
  grant.signal = Signal::kGrant;
  bench.send(dut.packets[0].heads, grant);
  const FlowEvent& event = bench.receive(dut.events, limits.size() + 1).back();
  CHECK(
      (event.signal == Signal::kGrant && event.limit == 500 && event.edge == 2 && event.slot == 3));
}

TEST_CASE("packets that make no sense are counted, and tell the scheduler nothing") {
  Bench<FlowBuffer<512, 2>> bench;
  auto& dut = bench.dut();
  const Landing landing{7, {0, 63}, 3, 9, 1U << kHostEdge | 1U};
  bench.send(dut.landings, landing);
  bench.drain();
  const std::vector<std::tuple<Signal, uint32_t, uint32_t>> packets = {
      {Signal::kData, 0, 0},        {Signal::kTail, 0, 0},          {Signal::kTail, 0, 4},
      {Signal::kGrant, 0, 4},       {Signal::kGrant, kHostEdge, 0}, {Signal::kOffer, 8, 0},
      {Signal::kData, kHostEdge, 4}};
  for (const auto& [signal, edge, words] : packets) {
    Header header = data_header(landing, edge, 0, words);
    header.signal = signal;
    send_packet(bench, dut.packets[0], header, random_words(bench.random(), words));
  }
  bench.drain();
  CHECK(bench.received(dut.stale).size() == packets.size());
  CHECK(bench.received(dut.events).empty());
}

TEST_CASE("a word that another group has overwritten is reported, and ends the reading") {
  Bench<FlowBuffer<512, 2>> bench;
  auto& dut = bench.dut();
  const Landing first{7, {100, 15}, 3, 9, 1};
  const Landing second{7, {113, 15}, 4, 9, 1};
  bench.send_all(dut.landings, {first, second});
  bench.drain();
  for (const Landing& landing : {first, second})
    send_packet(bench, dut.packets[0], data_header(landing, 0, 0, 16), Words<512>(16));
  bench.drain();
  bench.send_all(dut.spans, {{second.window, 0, 0, 16, {}, second.slot},
                             {second.window, 0, 0, 16, {}, first.slot, true},
                             {first.window, 0, 0, 16, {}, first.slot},
                             {second.window, 0, 0, 16, {}, second.slot}});
  bench.drain();
  CHECK(bench.received(dut.overlaps).size() == 1);
  CHECK(bench.received(dut.operands).size() == 16 + 16 + 13);
}

TEST_CASE("a word is stored and a word is read in every cycle") {
  Bench<FlowBuffer<512, 2>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  const Landing landing{7, {0, 511}, 3, 9, 1};
  bench.send(dut.landings, landing);
  bench.drain();
  for (uint32_t frame = 0; frame < 10; ++frame) {
    send_packet(bench, dut.packets[0], data_header(landing, 0, 32 * frame, 32),
                random_words(bench.random(), 32));
    bench.send(dut.spans, {{1024, 511}, 32 * frame, 0, 32, {}, 0, true});
  }
  bench.drain();
  CHECK(duration(bench, dut.events) == 9 * 32 + 1);
  CHECK(duration(bench, dut.operands) == 10 * 32);
  CHECK(latency(bench, dut.spans, dut.operands) == 4);
}
