#include "rtl/phase_switch_bench.hpp"

#include "testbench/switch/switch_rig.hpp"

namespace {

using Wide = SwitchRig<512, 4>;
using Narrow = SwitchRig<128, 2>;

uint32_t random_message_words(Random& random) {
  return std::array{0U, 1U, 32U, 33U, below(random, 20), below(random, 150)}[below(random, 6)];
}

}  // namespace

TEMPLATE_TEST_CASE("each output gives its scheduled messages in phase order, run after run", "",
                   Wide, Narrow) {
  constexpr uint32_t kPhases = 24;
  constexpr uint32_t kFirst = kMaxPhases - kPhases;
  TestType rig(GENERATE(1, 2));
  auto& bench = rig.bench;
  Random& random = bench.random();
  std::vector<Routes> phases(kPhases);
  for (Routes& routes : phases) routes = below(random, 8) == 0 ? Routes{} : rig.random_routes();
  rig.install(kFirst, phases);

  for (uint32_t slot = 0; slot < 8; ++slot) {
    // The first two runs take the whole table, and the last one none of it.
    const uint32_t first = slot < 2 ? 0 : below(random, kPhases);
    const uint32_t end = slot < 2    ? kPhases
                         : slot == 7 ? first
                                     : first + 1 + below(random, kPhases - first);
    rig.claim();
    rig.emptying = slot % 3 == 0 ? 2 : 100;
    for (const auto& output : rig.dut.outputs)
      bench.set_stalls(output.words, 0.2 * below(random, 4));
    std::map<End, std::vector<typename TestType::Message>> messages;
    for (uint32_t phase = first; phase < end; ++phase) {
      for (const auto& [output, input] : phases[phase])
        messages[input].push_back(rig.expect(phase, output, random_message_words(random)));
    }
    // Each input has all its phases waiting from a moment of its own, before the run or in it.
    const PhaseRun run{kFirst + first, kFirst + end, slot, slot % 2 != 0};
    const bool starts_early = below(random, 2) == 0;
    if (starts_early) bench.send(rig.dut.runs, run);
    for (const auto& [input, queue] : messages) {
      bench.run(below(random, 100));
      REQUIRE(bench.received(rig.dut.finished).size() == slot);
      for (const auto& message : queue) rig.offer(input, message);
    }
    if (!starts_early) bench.send(rig.dut.runs, run);
    CHECK(bench.receive(rig.dut.finished, slot + 1).back() == slot);
    rig.check_outputs();
  }
}

TEMPLATE_TEST_CASE("one late tail holds every port under the AND rule, and else only its own", "",
                   Wide, Narrow) {
  const bool together = GENERATE(true, false);
  TestType rig;
  auto& bench = rig.bench;
  rig.install(0, {{{kEast, kHost}, {kWest, kEast}},
                  {{kWest, kEast}, {kHost, kWest}},
                  {{kEast, kWest}, {kWest, kHost}}});
  rig.claim();
  const auto late = rig.expect(0, kEast, 40);
  rig.offer(kEast, rig.expect(0, kWest, 5));
  rig.offer(kEast, rig.expect(1, kWest, 5));
  rig.offer(kWest, rig.expect(1, kHost, 0));
  rig.offer(kWest, rig.expect(2, kEast, 5));
  rig.offer(kHost, {late.headers, {late.words.begin(), late.words.end() - 1}});
  bench.send(rig.dut.runs, {0, 3, 7, together});
  bench.run(300);
  // All but the late message's last word has passed.
  CHECK(bench.received(rig.dut.outputs[kEast].words).size() == 39);
  CHECK(rig.packets_from(kEast) == 2);
  CHECK(rig.packets_from(kWest) == (together ? 1 : 2));
  CHECK(rig.packets_from(kHost) == (together ? 0 : 1));

  rig.offer(kHost, {{}, {late.words.back()}});
  bench.run(300);
  CHECK(bench.received(rig.dut.finished).empty());
  rig.offer(kHost, rig.expect(2, kWest, 5));
  bench.receive(rig.dut.finished, 1);
  rig.check_outputs();
}

TEST_CASE("an output that is ahead of its input does not take an earlier phase's message") {
  Narrow rig;
  rig.install(0, {{{kEast, kWest}}, {{kHost, kWest}}});
  rig.claim();
  const auto first = rig.expect(0, kEast, 600);
  rig.emptying = 0;
  rig.offer(kWest, first);
  rig.offer(kWest, rig.expect(1, kHost, 3));
  rig.bench.send(rig.dut.runs, {0, 2, 7, false});
  rig.bench.run(1500);
  CHECK(rig.packets_from(kEast) == 16);
  CHECK(rig.packets_from(kHost) == 0);
  rig.emptying = 100;
  rig.bench.receive(rig.dut.finished, 1);
  rig.check_outputs();
}

TEST_CASE("a link gets no more than its far end holds, while the counts wrap") {
  const auto [words, fitting] = GENERATE(table<uint32_t, size_t>({{0, 64}, {31, 16}, {13, 37}}));
  Narrow rig;
  rig.bench.set_stalls(0);
  rig.install(0, std::vector(200, Routes{{kEast, kHost}}));
  rig.claim();
  rig.emptying = 0;
  for (uint32_t phase = 0; phase < 200; ++phase) rig.offer(kHost, rig.expect(phase, kEast, words));
  rig.bench.send(rig.dut.runs, {0, 200, 7, false});
  rig.bench.run(1200);
  CHECK(rig.packets_from(kEast) == fitting);
  rig.emptying = 3;
  rig.bench.receive(rig.dut.finished, 1);
  rig.check_outputs();
}

TEST_CASE("all outputs move a word a cycle at once, and change phase in a few cycles") {
  const bool together = GENERATE(true, false);
  Wide rig;
  auto& bench = rig.bench;
  bench.set_stalls(0);
  const Routes routes{
      {kHost, kNorth}, {kEast, kHost}, {kWest, kEast}, {kNorth, kSouth}, {kSouth, kWest}};
  rig.install(0, {routes, routes});
  rig.claim();
  for (uint32_t phase = 0; phase < 2; ++phase) {
    for (const auto& [output, input] : routes) rig.offer(input, rig.expect(phase, output, 320));
  }
  bench.send(rig.dut.runs, {0, 2, 7, together});
  bench.receive(rig.dut.finished, 1);
  rig.check_outputs();
  const std::vector<uint64_t>& cycles = bench.cycles(rig.dut.outputs[kHost].words);
  CHECK(cycles.at(319) - cycles.at(0) + 1 == 10 * 33 - 1);
  CHECK(cycles.at(320) - cycles.at(319) <= 8);
  for (const auto& output : rig.dut.outputs) CHECK(bench.cycles(output.words) == cycles);
}

TEMPLATE_TEST_CASE("packets are dropped and credited while no exchange has the switch", "", Wide,
                   Narrow) {
  TestType rig;
  rig.install(0, {{{kHost, kWest}}});
  for (const uint32_t words : {0, 1, 70}) {
    for (const End input : {kHost, kEast, kWest}) rig.offer(input, rig.random_message(0, words));
  }
  rig.check_outputs();
  CHECK(rig.bench.received(rig.dut.stale).size() == 3 * (1 + 1 + 3));

  // A message too many goes the same way.
  rig.claim();
  rig.offer(kWest, rig.expect(0, kHost, 40));
  rig.offer(kWest, rig.random_message(1, 40));
  rig.bench.send(rig.dut.runs, {0, 1, 7, false});
  rig.check_outputs();
  CHECK(rig.bench.received(rig.dut.finished).size() == 1);
}

TEST_CASE("a cancelled run ends with whole packets, and leaves nothing for the next") {
  Narrow rig;
  auto& bench = rig.bench;
  rig.install(0, {{{kEast, kHost}, {kHost, kWest}}, {{kEast, kWest}}, {{kWest, kEast}}});
  for (uint32_t turn = 0; turn < 30; ++turn) {
    rig.claim();
    rig.offer(kHost, rig.random_message(0, 70));
    rig.offer(kWest, rig.random_message(0, 20));
    rig.offer(kWest, rig.random_message(1, 40));
    if (turn == 0) rig.claim(false);
    bench.send(rig.dut.runs, {0, 3, turn, turn % 2 == 0});
    bench.run(uint64_t{7} * turn);
    rig.claim(false);
    bench.drain(50);
    REQUIRE(bench.received(rig.dut.finished).size() == turn + 1);
    size_t packets = bench.received(rig.dut.stale).size();
    for (const auto& output : rig.dut.outputs) {
      size_t words = 0;
      for (const Header& header : bench.received(output.heads)) words += header.words;
      CHECK(bench.received(output.words).size() == words);
      packets += bench.received(output.heads).size();
    }
    CHECK(packets == 6 * (turn + 1));
  }
  CHECK(rig.packets_from(kEast) != 0);
}

TEST_CASE("the table refuses a shared input, a phase past its end, and any write during a run") {
  Wide rig;
  rig.install(0, {{{kEast, kHost}}});
  rig.install(0, {{{kHost, kWest}, {kNorth, kWest}}});
  rig.install(kMaxPhases, {{{kWest, kHost}}});
  rig.claim();
  rig.install(0, {{{kWest, kHost}}});
  CHECK(rig.bench.received(rig.dut.bad_entries).size() == 3);
  rig.offer(kHost, rig.expect(0, kEast, 5));
  rig.bench.send(rig.dut.runs, {0, 1, 7, false});
  rig.bench.receive(rig.dut.finished, 1);
  rig.check_outputs();
}
