#include "rtl/exchange_engine_bench.hpp"

#include "testbench/exchange/exchange_rig.hpp"

namespace {

using Rig = ExchangeRig;
constexpr uint64_t kWaits = exchange_step::kWaits.put(1);
constexpr uint64_t kRelayed = exchange_step::kRelayed.put(1);
constexpr uint32_t kPageSteps = kFrameWords * Rig::kWordBytes / 16;

uint32_t random_block_words(Random& random) {
  return std::array{0U, 1U, 2U, 32U, 33U, below(random, 8), below(random, 100)}[below(random, 7)];
}

Exchange random_exchange(Random& random, uint32_t slot, uint32_t steps) {
  Exchange exchange{slot, below(random, 65536)};
  for (uint32_t step = 0; step < steps; ++step) {
    exchange.add_step(below(random, 65536), exchange.source() + below(random, 2000),
                      below(random, 1U << 30U), random_block_words(random),
                      1 + below(random, Rig::kWordBytes), step % 5 == 0 ? kRelayed : 0);
  }
  return exchange;
}

}  // namespace

TEST_CASE("programs of every length run side by side, while blocks arrive both ways") {
  Rig rig(GENERATE(1, 2));
  Random& random = rig.bench.random();
  rig.post(random_exchange(random, 63, 5));  // Its members never come.
  std::vector<Exchange> exchanges;
  for (const uint32_t steps :
       {0U, 1U, 7U, kPageSteps - 1, kPageSteps, kPageSteps + 1, 3 * kPageSteps + 2}) {
    Exchange& exchange =
        exchanges.emplace_back(random_exchange(random, 9 * exchanges.size(), steps));
    exchange.scheduled = steps == kPageSteps + 1;
    exchange.arrivals = steps == 1 ? 0 : 10;
    rig.post(exchange);
  }
  rig.bench.drain();
  CHECK(rig.bench.received(rig.dut.reads).empty());
  CHECK(rig.bench.received(rig.dut.runs).empty());
  rig.bench.on_receive(rig.dut.runs, [&](const PhaseRun& run) {
    CHECK((run.first == 3 && run.end == 9 && run.together));
    rig.bench.send(rig.dut.phases_ended, run.slot);
  });

  Words<Rig::kBits> memory = rig.memory;
  for (uint32_t index = 0; index < 10; ++index) {
    for (const Exchange& exchange : exchanges) {
      if (index == exchange.slot % 4) rig.open(exchange);
      if (index >= exchange.arrivals) continue;
      Header header = Rig::header_to(exchange, 100 * index);
      header.tail_bytes = 1 + below(random, Rig::kWordBytes);
      const auto block = rig.deliver(header, random_block_words(random), below(random, 2) == 0);
      if (block.empty()) continue;
      std::memcpy(static_cast<void*>(&memory[exchange.landing() + header.position]), block.data(),
                  (block.size() - 1) * Rig::kWordBytes + header.tail_bytes);
    }
    rig.bench.run(below(random, 200));
  }
  for (const Exchange& exchange : exchanges) rig.finish(exchange);
  CHECK((rig.memory == memory));
  rig.bench.drain();
  for (const Exchange& exchange : exchanges) CHECK((rig.sent(exchange) == rig.expected(exchange)));
  CHECK(rig.ends.size() == exchanges.size());
  CHECK(rig.bench.received(rig.dut.runs).size() == 1);
  CHECK(
      (rig.bench.received(rig.dut.stale).empty() && rig.bench.received(rig.dut.misplaced).empty()));
}

TEST_CASE("an exchange completes only after the last of all that it awaits") {
  enum Last : uint8_t { kOpening, kSending, kReceipt, kEmptyBlock, kPhases };
  Rig rig;
  auto& bench = rig.bench;
  for (const Last last : {kOpening, kSending, kReceipt, kEmptyBlock, kPhases}) {
    CAPTURE(last);
    Exchange exchange{5, last, true, {}, 2};
    exchange.add_step(1, exchange.source(), 0, 40);
    rig.post(exchange);
    bench.set_stalls(rig.dut.leaving[1].words, 1);
    rig.writing = 0;
    rig.deliver(Rig::header_to(exchange, 0), 70, true);
    const std::function<void()> events[] = {
        [&] { rig.open(exchange); }, [&] { bench.set_stalls(rig.dut.leaving[1].words, 0.25); },
        [&] { rig.writing = 10; }, [&] { rig.deliver(Rig::header_to(exchange, 0), 0); },
        [&] { bench.send(rig.dut.phases_ended, exchange.slot); }};
    for (uint32_t event = 0; event < std::size(events); ++event) {
      if (event != last) events[event]();
    }
    bench.run(400);
    CHECK(rig.ends.size() == last);
    events[last]();
    rig.finish(exchange);
    bench.drain();
    CHECK((rig.sent(exchange) == rig.expected(exchange)));
  }
}

TEST_CASE("a step that waits passes on its relayed block once that is in memory") {
  Rig rig;
  auto& bench = rig.bench;
  // The second command shows that the counts start afresh.
  for (uint32_t number = 0; number < 2; ++number) {
    constexpr uint32_t kBlocks = 6;
    Exchange ring{5, number, false, {}, 2 * kBlocks};
    ring.add_step(1, ring.source(), 0, 10, Rig::kWordBytes, kRelayed);
    for (uint32_t block = 0; block < kBlocks; ++block)
      ring.add_step(1, ring.landing() + 100 * block, 100 * block, 40, Rig::kWordBytes, kWaits);
    rig.post(ring);
    rig.open(ring);
    for (uint32_t block = 0; block < kBlocks; block += block == 1 ? 4 : 1) {
      rig.writing = 10;
      rig.deliver(Rig::header_to(ring, 900 + block), 1);
      bench.drain();
      rig.writing = 0;
      // Four come at once, so that they get ahead of their steps.
      for (uint32_t next = block; next < (block == 1 ? 5 : block + 1); ++next)
        rig.deliver(Rig::header_to(ring, 100 * next, true), 40);

      const Exchange other = random_exchange(bench.random(), 6, 3);
      rig.post(other);
      rig.open(other);
      rig.finish(other);
      bench.drain();
      CHECK((rig.sent(other) == rig.expected(other)));
      CHECK(rig.sent(ring).words.size() == 10 + 40 * block);
    }
    rig.writing = 10;
    for (int rest = 0; rest < 3; ++rest) rig.deliver(Rig::header_to(ring, 0), 0);
    rig.finish(ring);
    bench.drain();
    CHECK((rig.sent(ring) == rig.expected(ring)));
  }
}

TEST_CASE("a vetoed program leaves nothing for the next, however soon that comes") {
  Rig rig;
  Random& random = rig.bench.random();
  for (uint32_t delay = 0; delay < 24; ++delay) {
    const Exchange vetoed = random_exchange(random, 5, 6);
    const Exchange next = random_exchange(random, 5, 3);
    rig.post(vetoed);
    rig.bench.run(delay);
    rig.post(next);
    rig.open(next);
    rig.finish(next);
    rig.bench.drain(10);
    CHECK(rig.sent(vetoed).headers.empty());
    CHECK((rig.sent(next) == rig.expected(next)));
  }
}

TEST_CASE("stale blocks are dropped, and misplaced ones are reported") {
  const bool by_switch = GENERATE(false, true);
  Rig rig;
  auto& bench = rig.bench;
  const Exchange exchange{5, 77, false, {}, 2};
  rig.post(exchange);
  rig.open(exchange);
  Words<Rig::kBits> memory = rig.memory;
  std::vector<Header> stale(4, Rig::header_to(exchange, 0));
  --stale[0].sequence;
  --stale[1].generation;
  ++stale[2].slot;
  stale[3].slot = 0;  // It has never had an exchange.
  stale[3].sequence = stale[3].generation = 0;
  for (const Header& header : stale) {
    for (const uint32_t words : {0, 40}) rig.deliver(header, words, by_switch);
  }
  rig.deliver(Rig::header_to(exchange, Exchange::kLandingWords - 9), 10, by_switch);
  rig.deliver(Rig::header_to(exchange, ~0U - 4), 10, by_switch);
  for (const uint32_t tail_bytes : {0U, Rig::kWordBytes + 1}) {
    Header header = Rig::header_to(exchange, 0);
    header.tail_bytes = tail_bytes;
    rig.deliver(header, 10, by_switch);
  }
  Header for_another = Rig::header_to(exchange, 0);
  for_another.node = 1;
  rig.deliver(for_another, 10, true);
  Header grant = Rig::header_to(exchange, 0);
  grant.signal = Signal::kGrant;
  bench.send(rig.dut.arriving[0].heads, grant);
  // An empty block has no place to miss.
  rig.deliver(Rig::header_to(exchange, 5000), 0, by_switch);
  bench.drain();
  CHECK(bench.received(rig.dut.stale).size() == 4 * (1 + 2) + 1);
  CHECK(bench.received(rig.dut.misplaced).size() == 5);
  CHECK(rig.ends.empty());

  constexpr uint32_t kLastFit = Exchange::kLandingWords - 10;
  std::ranges::copy(rig.deliver(Rig::header_to(exchange, kLastFit), 10, by_switch),
                    &memory[exchange.landing() + kLastFit]);
  rig.finish(exchange);
  // The landing is closed by now.
  rig.deliver(Rig::header_to(exchange, 0), 10, by_switch);
  bench.drain();
  CHECK((rig.memory == memory));
  CHECK(rig.ends.size() == 1);
}

TEST_CASE("no number of arrivals completes an exchange that has not opened") {
  Rig rig;
  const Exchange exchange{5, 77, false, {}, 1};
  rig.post(exchange);
  for (int block = 0; block < 6; ++block) rig.deliver(Rig::header_to(exchange, 0), 0);
  rig.bench.drain();
  CHECK(rig.ends.empty());
  rig.open(exchange);
  rig.finish(exchange);
}

TEST_CASE("an exchange that is cancelled at any time ends once, and after its last write") {
  Rig rig;
  auto& bench = rig.bench;
  for (uint32_t number = 0; number < 24; ++number) {
    CAPTURE(number);
    Exchange exchange{5, number, false, {}, 2};
    exchange.add_step(1, exchange.source(), 0, 100);
    exchange.add_step(1, exchange.source(), 0, 1, Rig::kWordBytes, kWaits);
    rig.post(exchange);
    if (number % 3 == 0) rig.open(exchange);
    rig.deliver(Rig::header_to(exchange, 0), 300, number % 2 == 0);
    bench.run(uint64_t{10} * number);
    rig.cancel(exchange);
    if (number % 3 != 0) bench.send(rig.dut.openings, {0, exchange.slot, number % 3 == 1});
    bench.drain();
    REQUIRE(rig.ends.size() == number + 1);
    const HostWrite& last = bench.received(rig.dut.host.heads).back();
    CHECK((last.outcome == Outcome::kClosedGroup && last.number == number));
    if (number % 3 == 1) CHECK(rig.sent(exchange).headers.empty());
  }
}

TEST_CASE("while nothing can leave, reads still find room and blocks still land") {
  Rig rig;
  auto& bench = rig.bench;
  bench.set_stalls(rig.dut.leaving[0].words, 1);
  Exchange blocked{5};
  for (uint32_t step = 0; step < 30; ++step)
    blocked.add_step(1, blocked.source(), 0, 31 + step % 3);
  rig.post(blocked);
  rig.open(blocked);
  bench.run(1500);
  CHECK(bench.cycles(rig.dut.frames.words).size() > kSendBufferWords - kFrameWords);
  CHECK(bench.waiting(rig.dut.frames.words) == 0);

  const Exchange other{6, 0, false, {}, 1};
  rig.post(other);
  const auto block = rig.deliver(Rig::header_to(other, 0), 200);
  bench.run(600);
  CHECK((rig.words_at(other.landing(), 200) == block));
  bench.set_stalls(rig.dut.leaving[0].words, 0.25);
  rig.finish(blocked);
  bench.drain();
  CHECK((rig.sent(blocked) == rig.expected(blocked)));
}

TEST_CASE("a word leaves and a word lands in every cycle, and a long program lets a short one by") {
  Rig rig;
  auto& bench = rig.bench;
  bench.set_stalls(0);
  Exchange longer{5, 0, false, {}, 1};
  for (uint32_t step = 0; step < 30; ++step) longer.add_step(1, longer.source(), 0, 96);
  Exchange shorter{6};
  shorter.add_step(2, shorter.source(), 0, 32);
  rig.post(longer);
  rig.post(shorter);
  rig.open(longer);
  rig.deliver(Rig::header_to(longer, 0), 640);
  bench.run(100);
  rig.open(shorter);
  rig.finish(longer);
  bench.drain();
  CHECK(rig.ends.at(0).queue == shorter.slot);
  // Each header takes a cycle, and so does the short program's end.
  CHECK(duration(bench, rig.dut.leaving[0].words) == 91 * 33);
  CHECK(duration(bench, rig.dut.host.words) == 640);
}
