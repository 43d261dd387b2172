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
  Words<512> values = random_words(random, kGroupSlots);
  for (uint32_t slot = 0; slot < kGroupSlots; ++slot)
    bench.send(dut.contributions, {values[slot], slot});
  bench.drain();

  Words<512> sent;
  Words<512> completed;
  for (int round = 0; round < 100; ++round) {
    const uint32_t slot = below(random, kGroupSlots);
    bench.send_all(dut.steps, {step_of(StepKind::kSend, slot), step_of(StepKind::kSend, slot, 0)});
    sent.push_back(values[slot]);
    const uint32_t operands = 1 + below(random, 4);
    const uint32_t own = below(random, operands + 1);
    Word<512> total;
    for (uint32_t index = 0; index < operands; ++index) {
      const Word<512> operand = index == own ? values[slot] : random_word(random);
      if (index != own) bench.send(dut.mail, operand);
      bench.send(dut.steps, step_of(index == own ? StepKind::kTakeOwn : StepKind::kTakeMail, slot));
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

TEST_CASE("a step takes one cycle") {
  Bench<Accumulator<512>> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  bench.send_all(dut.steps, std::vector(10, step_of(StepKind::kSend, 0)));
  bench.drain();
  CHECK(latency(bench, dut.steps, dut.network.heads) == 2);
  CHECK(duration(bench, dut.network.words) == 10);
}
