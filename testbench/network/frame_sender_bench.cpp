#include "rtl/frame_sender_bench.hpp"

#include "testbench/common/stimulus.hpp"
#include "testbench/network/reference_frame.hpp"

namespace {

// A sender whose link is up, and the beats that it should send from then on.
template <int Bits>
struct SenderBench : Bench<FrameSender<Bits>> {
  SenderBench() {
    this->send(this->dut().notices, {0, 0, FrameKind::kAnswer});
    this->drain();
    expected = reference_frame<Bits>(trailer, {});
    trailer.kind = FrameKind::kPacket;
  }

  struct Packet {
    Header header;
    Words<Bits> words;
  };

  Packet offer(const PacketInlet<Bits, 2, 16>& inlet, uint32_t length) {
    const Packet packet{random_header(this->random(), length),
                        random_words<Bits>(this->random(), length)};
    send_packet(*this, inlet, packet.header, packet.words);
    return packet;
  }
  void expect(const Packet& packet) {
    trailer.header = packet.header;
    append(expected, reference_frame(trailer, packet.words));
    if (is_numbered(trailer.kind)) ++trailer.number;
  }
  void acknowledge(Tally tally, bool round = false) {
    this->send(this->dut().feedback, {tally, trailer.received, round, trailer.wanted_round, false});
  }
  void check() {
    this->run(1500);
    const auto& beats = this->received(this->dut().cable);
    CHECK(each_of(beats, &LinkBeat<Bits>::last) == each_of(expected, &LinkBeat<Bits>::last));
    CHECK((each_of(beats, &LinkBeat<Bits>::data) == each_of(expected, &LinkBeat<Bits>::data)));
  }

  Trailer trailer;
  std::vector<LinkBeat<Bits>> expected;
};

}  // namespace

TEMPLATE_TEST_CASE_SIG("packets become numbered, sealed frames, which can be sent again", "",
                       ((int Bits), Bits), 512, 128) {
  SenderBench<Bits> bench;
  auto& dut = bench.dut();
  bench.trailer.received = {77, 300};
  bench.trailer.wanted_round = true;
  bench.trailer.credits = {{{5, 0}, {9, 1}, {7, 2}}};
  bench.acknowledge({});
  bench.send(dut.freed_words[0], 5);
  bench.send(dut.freed_words[1], 9);
  bench.send(dut.freed_packets, 1);
  bench.send_all(dut.freed_scheduled, {7, 0});
  bench.drain();

  Tally tally;
  for (int batch = 0; batch < 5; ++batch) {
    std::vector<typename SenderBench<Bits>::Packet> packets;
    for (int count = 0; count < 14; ++count) {
      bench.expect(
          packets.emplace_back(bench.offer(dut.packets, random_length(bench.random(), 0))));
    }
    bench.drain();
    const uint32_t lost = below(bench.random(), packets.size());
    for (uint32_t index = 0; index < packets.size(); ++index) {
      if (index == lost) {
        bench.trailer.round = !bench.trailer.round;
        bench.trailer.number = tally.frames;
        bench.acknowledge(tally, bench.trailer.round);
      }
      if (index >= lost) bench.expect(packets[index]);
      tally = {tally.frames + 1, tally.words + packets[index].header.words};
    }
    bench.drain();
    CHECK(bench.received(dut.reports).back().unacknowledged);
    bench.acknowledge(tally, bench.trailer.round);
    bench.drain();
    CHECK_FALSE(bench.received(dut.reports).back().unacknowledged);
  }
  bench.check();
}

TEST_CASE("no more is sent than the replay buffer holds") {
  const auto [words, fitting] = GENERATE(table<uint32_t, uint32_t>({{32, 16}, {0, 256}}));
  SenderBench<512> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  for (uint32_t count = 0; count < fitting + 3; ++count)
    bench.expect(bench.offer(dut.packets, words));
  bench.run(1000);
  const size_t frames = (bench.received(dut.cable).size() - 1) / (words + 1);
  CHECK((frames == fitting || frames == fitting - 1));
  bench.acknowledge({5, 5 * words});
  bench.check();
}

TEST_CASE("frames leave back to back") {
  SenderBench<512> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  for (int frame = 0; frame < 10; ++frame)
    bench.offer(frame % 3 == 2 ? dut.scheduled : dut.packets, 32);
  bench.drain();
  const auto& cycles = bench.cycles(dut.cable);
  CHECK(cycles.at(1) - bench.cycles(dut.packets.heads).at(0) == 4);
  CHECK(cycles.back() - cycles.at(1) + 1 == 10 * 33);
}

TEST_CASE("the router and the switch take turns, and either alone has the whole cable") {
  const auto [routed, scheduled] = GENERATE(table<size_t, size_t>({{10, 4}, {4, 10}}));
  SenderBench<512> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  bench.set_stalls(dut.cable, GENERATE(0.0, 0.5));
  for (size_t turn = 0; turn < 10; ++turn) {
    if (turn < scheduled)
      bench.expect(bench.offer(dut.scheduled, random_length(bench.random(), 0)));
    if (turn < routed) bench.expect(bench.offer(dut.packets, random_length(bench.random(), 0)));
  }
  bench.check();
}

TEST_CASE("an idle link returns the switch's credits by words, or by packets if they are empty") {
  const auto [words, packets] = GENERATE(table<uint32_t, uint32_t>({{32, 2}, {0, 16}}));
  SenderBench<512> bench;
  auto& dut = bench.dut();
  bench.send_all(dut.freed_scheduled, std::vector<FrameWords>(packets - 1, words));
  bench.check();
  bench.send(dut.freed_scheduled, words);
  bench.trailer.kind = FrameKind::kCredits;
  bench.trailer.credits.channels[kScheduledChannel] = {words * packets, packets};
  bench.expect({});
  bench.check();
}

TEST_CASE("an idle link returns credits once a batch is due, and again if they are lost") {
  SenderBench<512> bench;
  auto& dut = bench.dut();
  bench.send_all(dut.freed_words[1], {32, 31});
  for (int packet = 0; packet < 15; ++packet) bench.send(dut.freed_packets, 0);
  bench.check();

  bench.trailer.kind = FrameKind::kCredits;
  bench.send(dut.freed_words[1], 1);
  bench.drain();
  bench.trailer.credits = {{{0, 15}, {64, 0}, {}}};
  bench.expect({});
  for (int packet = 0; packet < 16; ++packet) bench.send(dut.freed_packets, 0);
  bench.drain();
  bench.trailer.credits = {{{0, 31}, {64, 0}, {}}};
  bench.expect({});
  bench.acknowledge({1, 0}, true);
  bench.trailer.number = 1;
  bench.trailer.round = true;
  bench.expect({});
  bench.check();
}

TEST_CASE("packets wait until the link is up") {
  Bench<FrameSender<512>> bench;
  auto& dut = bench.dut();
  bench.send(dut.packets.heads, {});
  bench.send(dut.notices, {0, 0, FrameKind::kWelcome});
  bench.drain();
  CHECK(bench.received(dut.cable).size() == 1);
  bench.send(dut.notices, {0, 0, FrameKind::kAnswer});
  bench.drain();
  CHECK(bench.received(dut.cable).size() == 3);
}

TEST_CASE("a header whose words have not come holds up no answer") {
  SenderBench<512> bench;
  auto& dut = bench.dut();
  bench.send(dut.packets.heads, random_header(bench.random(), 1));
  bench.drain();
  bench.send(dut.feedback, {{}, {}, false, false, true});
  bench.trailer.kind = FrameKind::kAnswer;
  bench.expect({});
  bench.check();
}

TEST_CASE("an alarm cuts short a frame whose words do not come, and no packet follows it") {
  SenderBench<512> bench;
  auto& dut = bench.dut();
  SenderBench<512>::Packet cut{random_header(bench.random(), 20), random_words(bench.random(), 3)};
  send_packet(bench, dut.packets, cut.header, cut.words);
  bench.expect(cut);
  bench.drain();
  bench.offer(dut.scheduled, 0);
  bench.send(dut.notices, {0xABCDE, 7, FrameKind::kAlarm});
  cut.header.position = 0xABCDE;
  cut.header.sequence = 7;
  bench.trailer.kind = FrameKind::kAlarm;
  bench.expect({cut.header, {}});
  bench.check();
}
