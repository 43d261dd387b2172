#include "rtl/sequencer_bench.hpp"

#include <string>
#include "testbench/common/stimulus.hpp"

namespace {

using SequencerBench = Bench<Sequencer>;

// Two rounds: edges 0 and 1 with the card's own value between them, then edge 31 with it first.
// The peer on edge e is node 100 + e.
void install(SequencerBench& bench, uint32_t slot) {
  std::vector<Setting> settings = {group_setting(GroupAction::kOpen, slot, 0)};
  for (const uint32_t edge : {0, 1, 31})
    settings.push_back({reg::kEdges + 4 * edge, peer_of(100 + edge, 0, 0, 0)});
  const uint32_t rounds[][3] = {{3, 3, 1},
                                {1U << 31U, 1U << 31U, 31 | 1U << round_order::kLast.shift}};
  for (uint32_t round = 0; round < 2; ++round) {
    for (uint32_t part = 0; part < 3; ++part)
      settings.push_back({reg::kRounds + 16 * round + 4 * part, rounds[round][part]});
  }
  bench.send(bench.dut().arrivals, {slot, 0, 0, true});
  configure(bench, settings);
}

// The steps since the last call. A + marks one that carries the value.
class Transcript {
 public:
  explicit Transcript(SequencerBench& bench) : bench_(bench) {}

  std::string next() {
    bench_.drain(40);
    std::string text;
    const auto& steps = bench_.received(bench_.dut().steps);
    for (; seen_ < steps.size(); ++seen_) text += (text.empty() ? "" : " ") + name(steps[seen_]);
    return text;
  }

  std::string after(uint32_t slot, uint32_t edge, uint32_t run) {
    bench_.send(bench_.dut().arrivals, {slot, edge, run, false});
    return next();
  }

 private:
  std::string name(const BarrierStep& step) {
    const std::string value = step.header.words != 0 ? "+" : "";
    switch (step.kind) {
      case StepKind::kSend: return "send" + std::to_string(step.header.node - 100) + value;
      case StepKind::kTakeOwn: return "own";
      case StepKind::kTakeMail:
        return "mail" + std::to_string(bench_.received(bench_.dut().requests).at(mail_++) % 64);
      case StepKind::kKeep: return "keep";
      default: return "done" + std::to_string(step.header.sequence) + value;
    }
  }

  SequencerBench& bench_;
  size_t seen_ = 0;
  size_t mail_ = 0;
};

Pattern barrier(uint32_t slot, uint32_t number) {
  Pattern pattern;
  pattern.slot = slot;
  pattern.number = number;
  return pattern;
}

}  // namespace

TEST_CASE("no barrier ends before all its messages, run after run, beside a group that waits") {
  SequencerBench bench;
  Transcript steps(bench);
  install(bench, 5);
  install(bench, 63);
  bench.send(bench.dut().patterns, barrier(63, 0));
  CHECK(steps.next() == "send0 send1");
  for (uint32_t run = 0; run < 9; ++run) {
    bench.send(bench.dut().patterns, barrier(5, run));
    CHECK(steps.next() == "send0 send1");
    CHECK(bench.received(bench.dut().steps).back().header.sequence == run % 4);
    if (run == 0) CHECK(steps.after(5, 0, run).empty());
    CHECK(steps.after(5, 1, run) == "send31");
    // This peer is already a run ahead.
    CHECK(steps.after(5, 0, run + 1).empty());
    CHECK(steps.after(5, 31, run) == "done" + std::to_string(run));
  }
}

TEST_CASE("an allreduce folds in the order of the edges, whatever the order of arrival") {
  SequencerBench bench;
  Transcript steps(bench);
  install(bench, 5);
  Pattern pattern = barrier(5, 7);
  pattern.folds = pattern.has_value = true;
  CHECK(steps.after(5, 31, 0).empty());
  CHECK(steps.after(5, 1, 0).empty());
  bench.send(bench.dut().patterns, pattern);
  CHECK(steps.next() == "send0+ send1+");
  CHECK(steps.after(5, 0, 0) == "mail0 own mail1 keep send31+ own mail31 keep done7+");
}

TEST_CASE("a broadcast waits only for its source, and the next run for the credits") {
  SequencerBench bench;
  Transcript steps(bench);
  install(bench, 5);
  Pattern pattern = barrier(5, 0);
  pattern.spreads = true;
  pattern.source_edge = 1;
  bench.send(bench.dut().patterns, pattern);
  CHECK(steps.next() == "send0 send1");
  CHECK(steps.after(5, 1, 0) == "mail1 keep send31+ done0+");

  pattern.number = 1;
  pattern.has_value = true;
  bench.send(bench.dut().patterns, pattern);
  CHECK(steps.next().empty());
  CHECK(steps.after(5, 0, 0) == "send0+ send1+");
  CHECK(steps.after(5, 31, 0) == "send31+ done1+");

  Pattern settle = barrier(5, 2);
  settle.settles = true;
  bench.send(bench.dut().patterns, settle);
  CHECK(steps.after(5, 0, 1).empty());
  CHECK(steps.after(5, 1, 1).empty());
  CHECK(steps.after(5, 31, 1) == "done2");
}

TEST_CASE("a message takes 2 cycles to send, and the first leaves 4 after the command") {
  SequencerBench bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  install(bench, 5);
  bench.send(dut.patterns, barrier(5, 0));
  bench.drain();
  CHECK(latency(bench, dut.patterns, dut.steps) == 1 + 4);
  CHECK(duration(bench, dut.steps) == 3);
}
