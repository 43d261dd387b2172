#include "rtl/accumulator_bench.hpp"

#include "testbench/common/stimulus.hpp"

namespace {

// Neither commutative nor associative, so that any other order shows.
Word<512> mix(const Word<512>& left, const Word<512>& right) {
  Word<512> mixed;
  for (int lane = 0; lane < 8; ++lane)
    mixed.lane[lane] = 3 * left.lane[lane] + 7 * right.lane[lane];
  return mixed;
}

BarrierStep step_of(StepKind kind, uint32_t slot, uint32_t words = 1) {
  BarrierStep step;
  step.kind = kind;
  step.slot = slot;
  step.header.words = words;
  return step;
}

}  // namespace

TEST_CASE("each group's value is folded from left to right, sent and completed") {
  Bench<Accumulator<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  bench.on_receive(dut.fold_requests, [&](const FoldRequest<512>& request) {
    bench.send(dut.fold_results, mix(request.left, request.right));
  });
  const Words<512> payloads = random_words(random, kGroupSlots);
  Words<512> values = payloads;
  for (uint32_t slot = 0; slot < kGroupSlots; ++slot)
    bench.send(dut.contributions, {values[slot], slot});
  bench.drain();

  Words<512> sent;
  Words<512> completed;
  for (int round = 0; round < 100; ++round) {
    const uint32_t slot = below(random, kGroupSlots);
    bench.send_all(dut.steps, {step_of(StepKind::kSend, slot), step_of(StepKind::kSend, slot, 0)});
    sent.push_back(values[slot]);
    const uint32_t operands = below(random, 5);  // With none, the value stays.
    const uint32_t own = below(random, operands + 1);
    const bool scans = below(random, 2) == 0;
    const StepKind take_own = scans ? StepKind::kTakePayload : StepKind::kTakeOwn;
    Word<512> total = values[slot];
    for (uint32_t index = 0; index < operands; ++index) {
      const Word<512> operand =
          index == own ? (scans ? payloads : values)[slot] : random_word(random);
      if (index != own) bench.send(dut.mail, operand);
      bench.send(dut.steps, step_of(index == own ? take_own : StepKind::kTakeMail, slot));
      total = index == 0 ? operand : mix(total, operand);
    }
    bench.send_all(dut.steps, {step_of(StepKind::kKeep, slot), step_of(StepKind::kComplete, slot)});
    completed.push_back(values[slot] = total);
  }
  bench.drain();
  CHECK(bench.received(dut.network.heads).size() == 200);
  CHECK(bench.received(dut.network.words) == sent);
  CHECK(bench.received(dut.host.heads).size() == 100);
  CHECK(bench.received(dut.host.words) == completed);
}

TEST_CASE("an exchange opens with the echo, unless its ballot holds a veto") {
  Bench<Accumulator<512>> bench;
  auto& dut = bench.dut();
  Random& random = bench.random();
  Words<512> ballots = random_words(random, kGroupSlots);
  for (uint32_t slot = 0; slot < kGroupSlots; ++slot) {
    ballots[slot].lane[0] = random() << 32U | (slot % 2 == 0 ? 0 : 1U << slot / 2);
    bench.send(dut.contributions, {ballots[slot], slot});
  }
  bench.drain();

  using Pair = std::pair<uint32_t, uint32_t>;
  std::vector<Pair> opened;
  std::vector<Pair> vetoed;
  Words<512> results;
  for (uint32_t number = 0; number < 200; ++number) {
    const uint32_t slot = below(random, kGroupSlots);
    const bool votes = below(random, 4) != 0;
    BarrierStep step = step_of(StepKind::kOpen, slot, votes ? 1 : 0);
    step.header.sequence = number;
    bench.send(dut.steps, step);
    if (votes && slot % 2 != 0) {
      vetoed.emplace_back(slot, number);
      results.push_back(ballots[slot]);
    } else {
      opened.emplace_back(slot, ballots[slot].lane[0] >> 32U);
    }
  }
  bench.drain();
  CHECK(each_of(bench.received(dut.openings),
                [](const Opening& o) { return Pair(o.slot, o.echo); }) == opened);
  CHECK(each_of(bench.received(dut.host.heads),
                [](const HostWrite& w) { return Pair(w.queue, w.number); }) == vetoed);
  CHECK(each_of(bench.received(dut.host.heads), &HostWrite::outcome) ==
        std::vector(vetoed.size(), Outcome::kVetoed));
  CHECK(bench.received(dut.host.words) == results);
}

TEST_CASE("a cancelled or refused run completes with an error, and an exchange is withdrawn") {
  Bench<Accumulator<512>> bench;
  auto& dut = bench.dut();
  BarrierStep step = step_of(StepKind::kCancel, 9, 0);
  step.header.sequence = 1234;
  bench.send(dut.steps, step);
  const HostWrite write = bench.receive(dut.host.heads, 1).back();
  CHECK((write.outcome == Outcome::kClosedGroup && write.queue == 9 && write.number == 1234));
  bench.send_all(dut.steps, {step_of(StepKind::kWithdraw, 9, 0), step_of(StepKind::kOpen, 9, 0),
                             step_of(StepKind::kRefuse, 9, 0)});
  bench.drain();
  CHECK(bench.received(dut.host.heads).at(1).outcome == Outcome::kBadCommand);
  CHECK(each_of(bench.received(dut.openings), &Opening::withdrawn) == std::vector{true, false});
  CHECK(bench.received(dut.host.words).empty());
}

TEST_CASE("greetings go out between the steps' messages") {
  Bench<Accumulator<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(dut.steps, 0.7);
  std::vector<Header> greetings;
  for (int count = 0; count < 50; ++count) {
    greetings.push_back(random_header(bench.random(), 0));
    bench.send(dut.steps, step_of(StepKind::kSend, 0));
  }
  bench.send_all(dut.greetings, greetings);
  bench.drain();
  std::vector<Header> sent = bench.received(dut.network.heads);
  CHECK(std::erase_if(sent, [](const Header& header) { return header.words == 1; }) == 50);
  CHECK(sent == greetings);
  CHECK(bench.received(dut.network.words).size() == 50);
}

TEST_CASE("a step takes one cycle") {
  Bench<Accumulator<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  bench.send_all(dut.steps, std::vector(10, step_of(StepKind::kSend, 0)));
  bench.drain();
  CHECK(latency(bench, dut.steps, dut.network.heads) == 2);
  CHECK(duration(bench, dut.network.words) == 10);
}
