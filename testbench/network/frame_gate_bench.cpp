#include "rtl/frame_gate_bench.hpp"

#include "testbench/common/stimulus.hpp"

TEST_CASE("good packets reach their channel, and bad ones vanish") {
  Bench<FrameGate<512>> bench;
  auto& dut = bench.dut();
  std::vector<Header> headers[kLinkChannels];
  Words<512> words[kLinkChannels];
  for (int frame = 0; frame < 150; ++frame) {
    const Verdict verdict{random_header(bench.random(), random_length(bench.random(), 0)),
                          below(bench.random(), 4) != 0};
    const auto payload = random_words(bench.random(), verdict.header.words);
    send_packet(bench, dut.frames, verdict, payload);
    if (!verdict.good) continue;
    headers[verdict.header.channel].push_back(verdict.header);
    append(words[verdict.header.channel], payload);
  }
  bench.drain();
  for (int channel = 0; channel < kLinkChannels; ++channel) {
    CHECK(bench.received(dut.channels[channel].heads) == headers[channel]);
    CHECK(bench.received(dut.channels[channel].words) == words[channel]);
  }
}

TEST_CASE("a frame takes as long to pass as to arrive") {
  Bench<FrameGate<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  Verdict verdict{{}, true};
  verdict.header.words = 32;
  for (int frame = 0; frame < 10; ++frame)
    send_packet(bench, dut.frames, verdict, random_words(bench.random(), 32));
  bench.drain();
  CHECK(latency(bench, dut.frames.heads, dut.channels[0].heads) == 2);
  CHECK(duration(bench, dut.channels[0].words) == 10 * 33 - 1);
}

TEST_CASE("a bad frame does not wait for a channel that is full") {
  Bench<FrameGate<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(dut.channels[0].heads, 1);
  bench.set_stalls(dut.channels[0].words, 1);
  Verdict verdict{{}, true};
  verdict.header.words = 1;
  for (int frame = 0; frame < 4; ++frame) {
    verdict.good = frame != 2;
    verdict.header.channel = frame / 3;
    send_packet(bench, dut.frames, verdict, random_words(bench.random(), 1));
  }
  bench.run(100);
  CHECK(bench.received(dut.channels[1].words).size() == 1);
}
