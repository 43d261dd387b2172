// On alveo-100g a cycle is 4 ns: a wire is 130 cycles, and a word at 95 Gb/s is 128/95 of one.
#include "tests/sim/probe_card.hpp"
#include "tests/support/catch.hpp"

namespace tutti::sim {
namespace {

void send(Probe& card, uint32_t port, Cycle cycle, uint64_t beats, uint64_t first_label = 0) {
  for (uint64_t index = 0; index < beats; ++index) {
    card.sent[port].offer(cycle, {.data = {{first_label + index}}, .last = index + 1 == beats});
  }
}

TEST_CASE("a cable delivers in order, at its exact rate, one wire time later") {
  constexpr uint64_t kBeats = 2000;
  ProbeCluster probes("ring:3");
  send(probes.card(0), 0, 10, kBeats);
  probes.cluster().run_until(5000);

  Cycles expected;
  for (uint64_t index = 0; index < kBeats; ++index) expected.push_back(10 + index * 128 / 95 + 130);
  const auto& arrived = probes.card(1).received[1];
  REQUIRE(arrived.cycles == expected);
  for (uint64_t index = 0; index < kBeats; ++index) {
    REQUIRE(arrived.items[index].data.lane[0] == index);
    REQUIRE(arrived.items[index].last == (index + 1 == kBeats));
  }
  CHECK(probes.cluster().statistics(0).words_sent == std::array<uint64_t, 4>{kBeats, 0, 0, 0});
}

TEST_CASE("an idle cable saves up no credit") {
  ProbeCluster probes("ring:2");
  send(probes.card(0), 0, 1, 2);
  send(probes.card(0), 0, 1000, 5);
  probes.cluster().run_until(2000);
  CHECK(probes.card(1).received[1].cycles == Cycles{131, 132, 1130, 1131, 1132, 1134, 1135});
}

TEST_CASE("an ideal cable moves a word a cycle, in four cycles") {
  ProbeCluster probes("ring:2", load_profile("ideal"));
  send(probes.card(1), 1, 1, 6);
  probes.cluster().run_until(100);
  CHECK(probes.card(0).received[0].cycles == Cycles{5, 6, 7, 8, 9, 10});
}

TEST_CASE("each port leads to its neighbour's opposite port") {
  ProbeCluster probes("torus:3x4");
  for (uint32_t port = 0; port < 4; ++port) send(probes.card(0), port, 1, 1, 100 + port);
  probes.cluster().run_until(200);
  CHECK(probes.card(1).received[1].items.at(0).data.lane[0] == 100);
  CHECK(probes.card(2).received[0].items.at(0).data.lane[0] == 101);
  CHECK(probes.card(3).received[3].items.at(0).data.lane[0] == 102);
  CHECK(probes.card(9).received[2].items.at(0).data.lane[0] == 103);
}

TEST_CASE("a dark port swallows its beats") {
  ProbeCluster probes("ring:2");
  send(probes.card(0), 2, 1, 10);
  probes.cluster().run_until(200);
  CHECK(probes.cluster().idle());
  CHECK(probes.cluster().statistics(0).words_sent[2] == 0);
}

TEST_CASE("a card that stalls a cable stops the simulation") {
  ProbeCluster probes("ring:2");
  send(probes.card(0), 0, 1, 3);
  probes.card(1).received[1].stalled_until = 1000;
  CHECK(message_of<ProtocolError>([&] { probes.cluster().run_until(200); }) ==
        "card 1 failed in cycle 133: it stalled a cable, and a beat was lost");
}

}  // namespace
}  // namespace tutti::sim
