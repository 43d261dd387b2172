#include <random>

#include "tests/sim/probe_card.hpp"
#include "tests/support/catch.hpp"

namespace tutti::sim {
namespace {

TEST_CASE("idle time is skipped") {
  constexpr Cycle kLate = 1'000'000'000'000;
  ProbeCluster probes("torus:4x4");
  probes.card(5).sent[0].offer(kLate, {});
  probes.cluster().run_until(kLate);
  CHECK_FALSE(probes.cluster().idle());
  probes.cluster().run_until(2 * kLate);
  CHECK(probes.cluster().idle());
  CHECK(probes.card(6).received[1].cycles == Cycles{kLate + 130});
  CHECK(probes.cluster().busy_card_cycles() == 4);
}

TEST_CASE("a run stops in the cycle in which any host's memory is written") {
  ProbeCluster probes("ring:3");
  probes.write(50, 0, 1, 1, ~0ULL, 2);
  probes.write(53, 0, 1, 1, ~0ULL, 0);
  REQUIRE(probes.cluster().run_until_write(1000));
  CHECK(probes.cluster().now() == 175);
  CHECK(probes.memory(2)[0] == std::byte{1});
  CHECK(probes.memory(0)[0] == std::byte{0});
  REQUIRE(probes.cluster().run_until_write(1000));
  CHECK(probes.cluster().now() == 178);
  CHECK_FALSE(probes.cluster().run_until_write(1000));
  CHECK(probes.cluster().now() == 1000);
}

TEST_CASE("a host reacts in the cycle of a write, or when it is free again") {
  ProbeCluster probes("ring:1");
  for (const Cycle cycle : {10, 20, 30, 500}) probes.write(cycle, 0, 1, 1);
  Cycles woken;
  probes.host().on_wake([&] {
    woken.push_back(probes.host().now());
    probes.host().spend(40);
    probes.host().write_register(0, 0);
  });
  probes.host().wake_at(7);
  probes.cluster().run_until(2000);
  CHECK(woken == Cycles{7, 135, 175, 625});
  CHECK(probes.card().written_values.cycles == Cycles{172, 300, 340, 790});
}

TEST_CASE("a host's callback may read a register") {
  ProbeCluster probes("ring:2");
  Cycle answered = 0;
  probes.host(1).on_wake([&] {
    probes.host(1).read_register(0);
    answered = probes.host(1).now();
  });
  probes.host(1).wake_at(50);
  probes.cluster().run_until(1000);
  CHECK(answered == 50 + 402);
}

TEST_CASE("cards that never say that they are idle are seen to fall silent") {
  ProbeCluster probes("ring:2", load_profile("alveo-100g"), /*tells_idle=*/false);
  probes.card(0).sent[0].offer(1, {});
  probes.cluster().run_until(131);
  CHECK(probes.cluster().silent_cycles() == 0);
  probes.cluster().run_until(132 + Cluster::kQuietCycles - 1);
  CHECK_FALSE(probes.cluster().quiet());
  probes.cluster().run_for(1);
  CHECK(probes.cluster().quiet());
  CHECK_FALSE(probes.cluster().idle());
  probes.host(1).write_register(0, 0);
  CHECK_FALSE(probes.cluster().quiet());
}

// The cycle of everything that happened under seeded traffic on all pins.
std::vector<Cycles> trace(const std::string& profile, bool tells_idle, Cycle step) {
  constexpr uint32_t kNodes = 6;
  constexpr Cycle kEnd = 6000;
  ProbeCluster probes("torus:3x2", load_profile(profile), tells_idle);
  std::vector<Cycles> cycles(kNodes);
  std::mt19937 random(1);
  for (uint32_t node = 0; node < kNodes; ++node) {
    Probe& card = probes.card(node);
    for (Cycle cycle = 1; cycle < kEnd / 2; cycle += random() % 200) {
      for (uint32_t beat = random() % 40; beat != 0; --beat)
        card.sent[random() % 4].offer(cycle, {});
      card.dma_reads.offer(cycle, {ProbeCluster::kBus, static_cast<uint8_t>(random() % 32)});
      probes.write(cycle, 0, 1 + random() % 32, 1, ~0ULL, node);
    }
    probes.host(node).on_wake([&host = probes.host(node), &woken = cycles[node]] {
      woken.push_back(host.now());
      host.spend(woken.size());
      host.write_register(0, 0);
    });
  }
  while (probes.cluster().now() < kEnd) probes.cluster().run_for(step);

  for (uint32_t node = 0; node < kNodes; ++node) {
    const Probe& card = probes.card(node);
    cycles.insert(cycles.end(),
                  {card.written_values.cycles, card.read_beats.cycles, card.dma_answers.cycles});
    for (const auto& link : card.received) cycles.push_back(link.cycles);
  }
  return cycles;
}

TEST_CASE("lookahead and skipping change no cycle") {
  for (const char* profile : {"alveo-100g", "ideal"}) {
    const std::vector<Cycles> lockstep = trace(profile, /*tells_idle=*/false, 1);
    REQUIRE(std::ranges::none_of(lockstep, &Cycles::empty));
    for (const Cycle step : {1, 7, 6000}) {
      CAPTURE(profile, step);
      CHECK((trace(profile, /*tells_idle=*/true, step) == lockstep));
      CHECK((trace(profile, /*tells_idle=*/false, step) == lockstep));
    }
  }
}

}  // namespace
}  // namespace tutti::sim
