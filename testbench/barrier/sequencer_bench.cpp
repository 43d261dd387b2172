#include "rtl/sequencer_bench.hpp"

#include <string>
#include "testbench/common/stimulus.hpp"

namespace {

using SequencerBench = Bench<Sequencer>;

// Two rounds: edges 0 and 1 with the card's own value between them, then edge 31 with it first.
// The peer on edge e is node 100 + e.
void install(SequencerBench& bench, uint32_t slot, bool joins = false) {
  std::vector<Setting> settings = {
      group_setting(joins ? GroupAction::kJoin : GroupAction::kOpen, slot, 0)};
  for (const uint32_t edge : {0, 1, 31})
    settings.push_back({reg::kEdges + 4 * edge, peer_of(100 + edge, 0, 0, 0)});
  const uint32_t rounds[][3] = {{3, 3, 1},
                                {1U << 31U, 1U << 31U, 31 | 1U << round_order::kLast.shift}};
  for (uint32_t round = 0; round < 2; ++round) {
    for (uint32_t part = 0; part < 3; ++part)
      settings.push_back({reg::kRounds + 16 * round + 4 * part, rounds[round][part]});
  }
  bench.send(bench.dut().arrivals, {0, slot, 0, 0, joins ? News::kJoin : News::kOpen});
  bench.send_all(bench.dut().settings, settings);
  bench.run(50);
}

void close(SequencerBench& bench, uint32_t slot) {
  bench.send(bench.dut().arrivals, {0, slot, 0, 0, News::kClose});
}

// The peer turns out to have slot 40 + edge / 2.
void meet(SequencerBench& bench, uint32_t slot, uint32_t edge) {
  bench.send(bench.dut().arrivals, {peer_of(100 + edge, 40 + edge / 2, 9, 0), slot, edge,
                                    kRunBeforeFirst, News::kAcquaintance});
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
    bench_.send(bench_.dut().arrivals, {0, slot, edge, run, News::kMessage});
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
      case StepKind::kTakePayload: return "payload";
      case StepKind::kKeep: return "keep";
      case StepKind::kCancel: return "cancel" + std::to_string(step.header.sequence) + value;
      case StepKind::kOpen: return "open" + std::to_string(step.header.sequence) + value;
      case StepKind::kWithdraw: return "withdraw" + value;
      case StepKind::kRefuse: return "refuse" + value;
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

TEST_CASE("a scan ends by folding what came before its own value in every round") {
  SequencerBench bench;
  Transcript steps(bench);
  // The card's value comes first in slot 6's rounds, and last in slot 7's.
  for (const uint32_t slot : {5, 6, 7}) {
    install(bench, slot);
    for (uint32_t round = 0; round < 2 && slot != 5; ++round) {
      const uint32_t edges = round == 0 ? 3 : 1U << 31U;
      const uint32_t base = reg::kRounds + 16 * round;
      configure(bench, {{base, edges},
                        {base + 4, edges},
                        {base + 8, (slot == 6 ? 0 : 32) | round << round_order::kLast.shift}});
    }
  }
  const auto scan = [&](uint32_t slot, uint32_t run, bool exclusive) {
    Pattern pattern = barrier(slot, run);
    pattern.folds = pattern.has_value = pattern.scans = true;
    pattern.is_exclusive = exclusive;
    bench.send(bench.dut().patterns, pattern);
    CHECK(steps.after(slot, 0, run) == "send0+ send1+");
    CHECK(steps.after(slot, 1, run).ends_with("keep send31+"));
    return steps.after(slot, 31, run);
  };
  CHECK(scan(7, 0, false) == "mail0 mail1 mail31 payload keep done0+");
  CHECK(scan(7, 1, true) == "mail32 mail33 mail63 keep done1+");
  CHECK(scan(5, 0, false) == "mail0 payload keep done0+");
  CHECK(scan(5, 1, true) == "mail32 keep done1+");
  CHECK(scan(6, 0, false) == "payload keep done0+");
  CHECK(scan(6, 1, true) == "keep done1+");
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

TEST_CASE("an exchange's pattern ends by opening it") {
  SequencerBench bench;
  Transcript steps(bench);
  install(bench, 5);
  Pattern pattern = barrier(5, 7);
  pattern.opens = true;
  bench.send(bench.dut().patterns, pattern);
  CHECK(steps.after(5, 0, 0) == "send0 send1");
  CHECK(steps.after(5, 1, 0) == "send31");
  CHECK(steps.after(5, 31, 0) == "open7");

  pattern.folds = pattern.has_value = true;
  bench.send(bench.dut().patterns, pattern);
  CHECK(steps.next() == "send0+ send1+");
  close(bench, 5);
  CHECK(steps.next() == "withdraw");
}

TEST_CASE("a broadcast from an edge that no round waits for is refused") {
  SequencerBench bench;
  Transcript steps(bench);
  install(bench, 5);
  Pattern pattern = barrier(5, 0);
  pattern.spreads = true;
  pattern.source_edge = 9;
  bench.send(bench.dut().patterns, pattern);
  CHECK(steps.next() == "send0 send1 send31 refuse");
}

TEST_CASE("a joining group sends a round only once it has met that round's peers") {
  SequencerBench bench;
  auto& dut = bench.dut();
  Transcript steps(bench);
  install(bench, 5, true);
  bench.send(dut.patterns, barrier(5, 0));
  // A peer's first message can overtake its answer to the greeting.
  CHECK(steps.after(5, 1, 0).empty());
  meet(bench, 5, 0);
  CHECK(steps.next().empty());
  // Another group's settings want the table's write port at the same time.
  bench.set_stalls(0);
  meet(bench, 5, 1);
  install(bench, 6);
  CHECK(steps.next() == "send0 send1");
  CHECK(steps.after(5, 0, 0).empty());
  meet(bench, 5, 31);
  CHECK(steps.next() == "send31");
  CHECK(steps.after(5, 31, 0) == "done0");
  for (const size_t index : {0, 1, 2}) {
    const Header& header = bench.received(dut.steps).at(index).header;
    CHECK((header.slot == 40 + (header.node - 100) / 2 && header.generation == 9));
  }
  bench.send(dut.patterns, barrier(5, 1));
  CHECK(steps.next() == "send0 send1");
  bench.send(dut.patterns, barrier(6, 0));
  CHECK(steps.next() == "send0 send1");
}

TEST_CASE("a run is cancelled once, in whichever cycle its group closes, and the slot is fresh") {
  SequencerBench bench;
  auto& dut = bench.dut();
  Transcript steps(bench);
  bench.set_stalls(0);
  for (uint32_t delay = 0; delay < 12; ++delay) {
    CAPTURE(delay);
    install(bench, 5, true);
    bench.send(dut.patterns, barrier(5, 0));
    meet(bench, 5, 0);
    CHECK(steps.next().empty());
    // This wakes the run, which finds that it still cannot send.
    meet(bench, 5, 31);
    bench.run(delay);
    close(bench, 5);
    CHECK(steps.next() == "cancel0");
    close(bench, 5);
    CHECK(steps.next().empty());

    install(bench, 5);
    CHECK(steps.after(5, 0, 0).empty());
    bench.send(dut.patterns, barrier(5, delay));
    CHECK(steps.after(5, 1, 0) == "send0 send1 send31");
    CHECK(steps.after(5, 31, 0) == "done" + std::to_string(delay));
  }
}

TEST_CASE("a close ends a run that is sending, and one that is queued sends nothing") {
  SequencerBench bench;
  auto& dut = bench.dut();
  Transcript steps(bench);
  install(bench, 7);
  install(bench, 6);
  install(bench, 5, true);
  bench.set_stalls(dut.steps, 1);
  Pattern queued = barrier(5, 0);
  queued.folds = queued.has_value = true;
  bench.send_all(dut.patterns, {barrier(7, 2), barrier(6, 1), queued});
  bench.run(50);
  close(bench, 5);
  close(bench, 6);
  bench.run(50);
  bench.set_stalls(dut.steps, 0.25);
  CHECK(steps.next() == "send0 send1 send0 send1 cancel1 cancel0");
  CHECK(steps.after(7, 0, 0).empty());
  CHECK(steps.after(7, 1, 0) == "send31");
  install(bench, 5);
  bench.send(dut.patterns, barrier(5, 0));
  CHECK(steps.next() == "send0 send1");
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
