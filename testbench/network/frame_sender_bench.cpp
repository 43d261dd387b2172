#include "rtl/frame_sender_bench.hpp"

#include "testbench/common/stimulus.hpp"
#include "testbench/network/reference_frame.hpp"

TEMPLATE_TEST_CASE_SIG("packets become numbered, sealed frames", "", ((int Bits), Bits), 512, 128) {
  Bench<FrameSender<Bits>> bench;
  auto& dut = bench.dut();
  Trailer trailer;
  trailer.has_packet = true;
  trailer.acknowledged = 77;
  trailer.credits = {{{5, 0}, {9, 1}, {7, 2}}};
  bench.send(dut.acknowledgements, 77);
  bench.send(dut.freed_words[0], 5);
  bench.send(dut.freed_words[1], 9);
  bench.send(dut.freed_packets, 1);
  bench.send_all(dut.freed_scheduled, {7, 0});
  bench.drain();

  std::vector<LinkBeat<Bits>> expected;
  for (; trailer.number < 100; ++trailer.number) {
    trailer.header = random_header(bench.random(), random_length(bench.random(), 0));
    const auto words = random_words<Bits>(bench.random(), trailer.header.words);
    send_packet(bench, dut.packets, trailer.header, words);
    append(expected, reference_frame(trailer, words));
  }
  bench.drain();
  const auto& beats = bench.received(dut.cable);
  CHECK(each_of(beats, &LinkBeat<Bits>::data) == each_of(expected, &LinkBeat<Bits>::data));
  CHECK(each_of(beats, &LinkBeat<Bits>::last) == each_of(expected, &LinkBeat<Bits>::last));
}

TEST_CASE("frames leave back to back") {
  Bench<FrameSender<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  for (int frame = 0; frame < 10; ++frame) {
    send_packet(bench, frame % 3 == 2 ? dut.scheduled : dut.packets,
                random_header(bench.random(), 32), random_words(bench.random(), 32));
  }
  bench.drain();
  CHECK(latency(bench, dut.packets.heads, dut.cable) == 4);
  CHECK(duration(bench, dut.cable) == 10 * 33);
}

TEST_CASE("the router and the switch take turns, and either alone has the whole cable") {
  const auto [routed, scheduled] = GENERATE(table<size_t, size_t>({{30, 10}, {10, 30}}));
  Bench<FrameSender<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  bench.set_stalls(dut.cable, GENERATE(0.0, 0.5));
  std::vector<LinkBeat<512>> expected;
  Trailer trailer;
  trailer.has_packet = true;
  const auto send = [&](const auto& inlet) {
    trailer.header = random_header(bench.random(), random_length(bench.random(), 0));
    const auto words = random_words(bench.random(), trailer.header.words);
    send_packet(bench, inlet, trailer.header, words);
    append(expected, reference_frame(trailer, words));
    ++trailer.number;
  };
  for (size_t turn = 0; turn < 30; ++turn) {
    if (turn < scheduled) send(dut.scheduled);
    if (turn < routed) send(dut.packets);
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.cable), &LinkBeat<512>::data) ==
        each_of(expected, &LinkBeat<512>::data));
}

TEST_CASE("an idle link returns the switch's credits by words, or by packets if they are empty") {
  const auto [words, packets] = GENERATE(table<uint32_t, uint32_t>({{32, 2}, {0, 16}}));
  Bench<FrameSender<512>> bench;
  auto& dut = bench.dut();
  bench.send_all(dut.freed_scheduled, std::vector<FrameWords>(packets - 1, words));
  bench.drain();
  CHECK(bench.received(dut.cable).empty());
  bench.send(dut.freed_scheduled, words);
  bench.drain();
  Trailer trailer;
  trailer.credits.channels[kScheduledChannel] = {words * packets, packets};
  REQUIRE(bench.received(dut.cable).size() == 1);
  CHECK(bench.received(dut.cable)[0].data == reference_frame<512>(trailer, {})[0].data);
}

TEST_CASE("an idle link returns credits once a batch is due") {
  Bench<FrameSender<512>> bench;
  auto& dut = bench.dut();
  bench.send_all(dut.freed_words[1], {32, 31});
  for (int packet = 0; packet < 15; ++packet) bench.send(dut.freed_packets, 0);
  bench.drain();
  CHECK(bench.received(dut.cable).empty());

  bench.send(dut.freed_words[1], 1);
  bench.drain();
  for (int packet = 0; packet < 16; ++packet) bench.send(dut.freed_packets, 0);
  bench.drain();
  Trailer first;
  first.credits = {{{0, 15}, {64, 0}, {}}};
  Trailer second;
  second.credits = {{{0, 31}, {64, 0}, {}}};
  REQUIRE(bench.received(dut.cable).size() == 2);
  CHECK(bench.received(dut.cable)[0].data == reference_frame<512>(first, {})[0].data);
  CHECK(bench.received(dut.cable)[1].data == reference_frame<512>(second, {})[0].data);
}
