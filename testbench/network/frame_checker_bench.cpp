#include "rtl/frame_checker_bench.hpp"

#include "testbench/common/stimulus.hpp"
#include "testbench/network/reference_frame.hpp"

TEMPLATE_TEST_CASE_SIG("only intact frames in sequence are good", "", ((int Bits), Bits), 512,
                       128) {
  enum Damage : uint8_t {
    kFlippedBit,
    kWrongNumber,
    kWrongLength,
    kWrongChannel,
    kTooLong,
    kOnlyCredits
  };
  Bench<FrameChecker<Bits>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(dut.frames.heads, 0);
  bench.set_stalls(dut.frames.words, 0);
  Random& random = bench.random();
  bench.send(dut.opening, {});
  bench.drain();
  std::vector<Header> good_headers;
  Words<Bits> good_words;
  size_t bad = 0;
  size_t intact = 0;
  std::vector<uint32_t> scheduled_words = {0};
  for (int frame = 0; frame < 200; ++frame) {
    const uint32_t damage = below(random, 12);
    Trailer trailer;
    trailer.kind = damage == kOnlyCredits ? FrameKind::kAnswer : FrameKind::kPacket;
    trailer.header = random_header(random, damage == kOnlyCredits ? 0 : random_length(random, 0));
    trailer.number = good_headers.size() + (damage == kWrongNumber ? 1 : 0);
    trailer.credits.channels[1].words = intact;
    trailer.credits.channels[kScheduledChannel] = {frame / 3 * 5, frame / 3};
    if (damage == kWrongChannel) trailer.header.channel = kLinkChannels;
    const auto words =
        random_words<Bits>(random, damage == kTooLong ? 40 : uint32_t{trailer.header.words});
    if (damage == kWrongLength) trailer.header.words ^= 1;
    auto beats = reference_frame(trailer, words);
    if (damage == kFlippedBit) {
      beats[below(random, beats.size())].data.lane[below(random, Bits / 64)] ^=
          uint64_t{1} << below(random, 64);
    }
    bench.send_all(dut.cable, beats);
    const bool is_bad = damage < kOnlyCredits && damage != kWrongNumber;
    bad += is_bad ? 1 : 0;
    if (!is_bad) {
      ++intact;
      const uint32_t freed = trailer.credits.channels[kScheduledChannel].words;
      if (freed != scheduled_words.back()) scheduled_words.push_back(freed);
    }
    if (damage <= kOnlyCredits) continue;
    good_headers.push_back(trailer.header);
    append(good_words, words);
  }
  bench.drain();

  std::vector<Header> headers;
  Words<Bits> words;
  size_t position = 0;
  for (const Verdict& verdict : bench.received(dut.frames.heads)) {
    CHECK(verdict.header.channel < kLinkChannels);  // The gate indexes by it, good or bad.
    if (verdict.good) headers.push_back(verdict.header);
    for (uint32_t word = 0; word < verdict.header.words; ++word, ++position) {
      if (verdict.good) words.push_back(bench.received(dut.frames.words).at(position));
    }
  }
  CHECK(position == bench.received(dut.frames.words).size());
  CHECK(headers == good_headers);
  CHECK(words == good_words);
  CHECK(static_cast<size_t>(
            std::ranges::count(bench.received(dut.hearings), true, &Hearing::bad)) == bad);
  CHECK(bench.received(dut.feedback).back().received.frames == good_headers.size());
  CHECK(bench.received(dut.feedback).back().received.words == good_words.size() % 1024);
  REQUIRE(bench.received(dut.credits).size() == intact);
  CHECK(bench.received(dut.credits).back().channels[1].words == intact - 1);
  scheduled_words.erase(scheduled_words.begin());
  CHECK(each_of(bench.received(dut.switch_credits),
                [](const Credit& credit) { return uint32_t{credit.words}; }) == scheduled_words);
}

TEST_CASE("the cable is never stalled") {
  Bench<FrameChecker<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  bench.send(dut.opening, {});
  Trailer trailer;
  trailer.kind = FrameKind::kPacket;
  for (; trailer.number < 50; ++trailer.number) {
    trailer.header.words = trailer.number == 0 ? 0 : random_length(bench.random(), 0);
    bench.send_all(dut.cable,
                   reference_frame(trailer, random_words(bench.random(), trailer.header.words)));
  }
  bench.drain();
  CHECK(duration(bench, dut.cable) == bench.cycles(dut.cable).size());
  CHECK(latency(bench, dut.cable, dut.frames.heads) == 3);
}

TEST_CASE("a gap is asked for once a round; old frames, and all before the opening, are ignored") {
  Bench<FrameChecker<512>> bench;
  auto& dut = bench.dut();
  const auto send = [&](FrameKind kind, uint32_t number, bool round) {
    Trailer trailer;
    trailer.kind = kind;
    trailer.number = number;
    trailer.round = round;
    bench.send_all(dut.cable, reference_frame<512>(trailer, {}));
    bench.drain(20);
  };
  send(FrameKind::kPacket, 0, false);
  bench.send(dut.opening, {});
  bench.drain();
  send(FrameKind::kGreeting, 0, false);
  CHECK(bench.received(dut.feedback).empty());

  send(FrameKind::kCredits, 0, false);
  send(FrameKind::kCredits, 0, false);
  send(FrameKind::kAnswer, 2, false);
  send(FrameKind::kAnswer, 2, false);
  send(FrameKind::kQuestion, 2, false);
  send(FrameKind::kPacket, 2, true);
  send(FrameKind::kPacket, 1, false);
  const auto& feedback = bench.received(dut.feedback);
  using Flags = std::vector<bool>;
  CHECK(each_of(feedback, &Feedback::round_to_ask) == Flags{false, true, true, true, false, false});
  CHECK(each_of(feedback, &Feedback::wants_answer) == Flags{true, true, false, true, true, true});
  CHECK(feedback.back().received.frames == 2);
  CHECK(bench.received(dut.frames.heads).size() == 1);
}

TEST_CASE("frames that the gate has no room for are lost, and the cable is still not stalled") {
  Bench<FrameChecker<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  bench.set_stalls(dut.frames.heads, 0.9);
  bench.set_stalls(dut.frames.words, 0.5);
  bench.send(dut.opening, {});
  Trailer trailer;
  trailer.kind = FrameKind::kPacket;
  for (; trailer.number < 100; ++trailer.number) {
    trailer.header.words = 1 + below(bench.random(), 4);
    bench.send_all(dut.cable,
                   reference_frame(trailer, random_words(bench.random(), trailer.header.words)));
  }
  bench.drain();
  CHECK(duration(bench, dut.cable) == bench.cycles(dut.cable).size());
  size_t announced = 0;
  for (const Verdict& verdict : bench.received(dut.frames.heads)) announced += verdict.header.words;
  CHECK(announced == bench.received(dut.frames.words).size());
  CHECK(bench.received(dut.frames.heads).size() < 100);
}
