// The cards' own recovery and alarms, under the real driver.
#include <cstring>

#include "tests/runtime/card/schedule.hpp"
#include "tests/runtime/card/soak.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using hls::AlarmKind;
using hls::LinkState;
using hls::PortRegister;
namespace reg = hls::reg;

constexpr sim::Cycle kTick = hls::kTickCycles;

// Cards with no driver.
class BareCards {
 public:
  explicit BareCards(const std::string& fabric)
      : topology_(Topology::parse(fabric)), hosts_(topology_, sim::load_profile("alveo-100g")) {}

  sim::Cluster& cluster() { return hosts_.cluster(); }
  void write(uint32_t node, uint32_t offset, uint64_t value) {
    cluster().host(node).write_register(offset, static_cast<uint32_t>(value));
  }
  uint32_t read(uint32_t node, uint32_t offset) {
    return cluster().host(node).read_register(offset);
  }

  uint32_t address(uint32_t node) const {
    const Coordinates place = topology_.coordinates(node);
    return place.x | place.y << 10U;
  }

  void start(uint32_t node, uint32_t key) {
    const sim::HostMemory& memory = cluster().host(node).memory();
    std::memset(&memory.bytes[hls::kAlarmStatus], 0, sizeof(uint64_t));
    write(node, reg::kMemoryLow, memory.bus_address);
    write(node, reg::kMemoryHigh, memory.bus_address >> 32U);
    write(node, reg::kMemoryWords, memory.bytes.size() / 64);
    write(node, reg::kLinkTimeout, kTimeout);
    write(node, reg::kJobKey, key);
    write(node, reg::kNode, address(node));
    write(node, reg::kLastNode, address(topology_.node_count() - 1));
  }
  void start_all(uint32_t key) {
    for (uint32_t node = 0; node < topology_.node_count(); ++node) start(node, key);
    cluster().run_for(kTick);
  }

  uint32_t status(uint32_t node, uint32_t port) {
    return read(node, reg::of_port(port, PortRegister::kStatus));
  }
  LinkState state(uint32_t node, uint32_t port) {
    return static_cast<LinkState>(hls::link_status::kState.get(status(node, port)));
  }

  uint64_t word_at(uint32_t node, size_t offset) {
    uint64_t word = 0;
    std::memcpy(&word, &cluster().host(node).memory().bytes[offset], sizeof(word));
    return word;
  }
  uint32_t alarm(uint32_t node) {
    return hls::status::kWords.get(word_at(node, hls::kAlarmStatus));
  }

  void put(uint32_t from, uint32_t to, uint32_t value) {
    write(from, reg::kArguments, value);
    write(from, reg::kArguments + 4 * hls::argument::kRemoteOffset, hls::kRingsBytes / 64);
    write(from, reg::kDoorbell,
          hls::doorbell::kOpcode.put(static_cast<uint32_t>(hls::Opcode::kSmallPut)) |
              hls::doorbell::kPutTailBytes.put(4) | hls::doorbell::kPutNode.put(address(to)));
  }
  uint64_t last_put(uint32_t node) { return word_at(node, hls::kRingsBytes); }

  static constexpr uint32_t kTimeout = 8;

 private:
  Topology topology_;
  cli::SimulatedHosts hosts_;
};

TEST_CASE("collectives are right on noisy cables") {
  SoakTotals totals;
  for (uint64_t seed = 1; seed <= 4; ++seed) soak_fabric(seed, 3, totals);
  CHECK(totals.results > totals.collectives);
  CHECK(totals.bad_frames > 100);
  CHECK(totals.replayed_frames > 100);
}

TEST_CASE("a third of the frames may be lost, and a third repeated") {
  Random random(5);
  Rig rig({"torus:2x2", "alveo-100g"});
  rig.cluster().inject(sim::Noise{.loss_rate = 0.33, .duplication_rate = 0.33});
  CHECK(run_random_round(rig, random, 20, 600) >= 20);
  rig.require_clean();
  CHECK(rig.total(PortRegister::kSent) == rig.total(PortRegister::kReceived));
  CHECK(rig.total(PortRegister::kBadFrames) == 0);
  CHECK(rig.total(PortRegister::kOutOfOrder) > 100);
  CHECK(rig.total(PortRegister::kRetries) > 0);
}

TEST_CASE("ports learn their neighbours, even from another job, and then rest") {
  BareCards cards("torus:3x2");
  for (uint32_t node = 0; node < 6; ++node) cards.start(node, node == 1 ? 8 : 7);
  cards.cluster().run_for(hls::kGreetings * kTick);
  CHECK(cards.cluster().idle());
  constexpr uint32_t kKnownAndUp = 1U << 20U | 3U << 24U;
  CHECK(cards.status(0, 1) == (2 | 0U << 16U | kKnownAndUp));
  CHECK(cards.status(0, 2) == (1024 | 3U << 16U | kKnownAndUp));
  CHECK(cards.status(0, 0) == (1 | 1U << 16U | 3U << 20U | 1U << 24U));
}

TEST_CASE("a packet waits for a card that leaves reset long after the others") {
  BareCards cards("ring:2");
  cards.cluster().inject(sim::Stoppage{.node = 1, .duration = 100 * kTick});
  cards.start_all(7);
  cards.put(0, 1, 42);
  CHECK(cards.read(1, reg::kIdentity) == UINT32_MAX);
  cards.cluster().run_for(100 * kTick);
  CHECK(cards.state(0, 0) == LinkState::kGreeting);
  CHECK(cards.state(1, 1) == LinkState::kOff);
  cards.start(1, 7);
  cards.cluster().run_for(2 * kTick);
  CHECK(cards.last_put(1) == 42);
  CHECK(cards.alarm(0) == 0);
}

TEST_CASE("a cable may be out for less than the timeout, and for any time while it is not needed") {
  BareCards cards("ring:4");
  cards.start_all(7);
  cards.cluster().inject(sim::Outage{.node = 0, .port = 0, .duration = 100 * kTick});
  cards.cluster().run_for((100 - BareCards::kTimeout + 1) * kTick);
  cards.put(0, 1, 42);
  cards.cluster().run_for((BareCards::kTimeout - 1) * kTick);
  CHECK(cards.last_put(1) == 0);
  cards.cluster().run_for(3 * kTick);
  CHECK(cards.last_put(1) == 42);
  CHECK(cards.alarm(0) == 0);
  CHECK(cards.cluster().idle());
}

TEST_CASE("a dead cable is found by a packet, a probe or a keepalive, and every host is told") {
  BareCards cards("torus:4x3");
  cards.start_all(7);
  cards.cluster().inject(sim::Outage{.node = 5, .port = 2});
  SECTION("packet") {
    cards.put(5, 9, 42);
  }
  SECTION("probe") {
    cards.write(5, reg::kProbe, 0);
  }
  SECTION("keepalive") {
    cards.write(5, reg::kKeepalive, 1);
  }
  cards.cluster().run_for(BareCards::kTimeout * kTick);
  CHECK(cards.alarm(5) == 0);
  CHECK_FALSE(cards.cluster().quiet());
  cards.cluster().run_for(4 * kTick);
  for (uint32_t node = 0; node < 12; ++node)
    CHECK(cards.alarm(node) == (1025 | 1U << 16U | 2U << 20U));
  CHECK(cards.state(5, 2) == LinkState::kDead);
  cards.cluster().run_for((BareCards::kTimeout + 2) * kTick);
  CHECK(cards.cluster().idle());
}

TEST_CASE("an alarm crosses noisy cables, and reaches a card that starts later") {
  BareCards cards("ring:6");
  for (uint32_t node = 0; node < 5; ++node) cards.start(node, 7);
  cards.cluster().run_for(kTick);
  cards.cluster().inject(sim::Noise{.loss_rate = 0.2});
  cards.write(2, reg::kAbort, 99);
  cards.cluster().run_for(30 * kTick);
  cards.start(5, 7);
  cards.cluster().run_for(30 * kTick);
  for (uint32_t node = 0; node < 6; ++node) {
    CHECK(cards.alarm(node) == hls::alarm_of(AlarmKind::kAborted, 2, 0, 99));
  }
  CHECK(cards.cluster().idle());
}

TEST_CASE("the watchdog barks only if it is armed and not fed, even after a minute") {
  const uint32_t ticks = GENERATE(2U, 15'000'000U);
  BareCards cards("ring:2");
  cards.start_all(7);
  cards.write(0, reg::kWatchdog, ticks);
  cards.write(0, reg::kWatchdog, 0);
  for (int beat = 0; beat < 3; ++beat) {
    cards.write(1, reg::kWatchdog, ticks);
    cards.cluster().run_for(ticks * kTick - 10);
  }
  CHECK(cards.alarm(1) == 0);
  cards.cluster().run_for(kTick);
  CHECK(cards.alarm(0) == hls::alarm_of(AlarmKind::kMissedHeartbeat, 1, 0));
}

TEST_CASE("a reset card takes nothing from a neighbour that is still in the old job") {
  const uint32_t key = GENERATE(7U, 8U);
  BareCards cards("ring:2");
  cards.start_all(7);
  cards.write(1, reg::kReset, 0);
  cards.start(1, key);
  cards.put(0, 1, 42);
  cards.cluster().run_for(3 * BareCards::kTimeout * kTick);
  CHECK(cards.alarm(0) == hls::alarm_of(AlarmKind::kSilentLink, 0, 0));
  CHECK(cards.alarm(1) == 0);

  cards.write(0, reg::kReset, 0);
  cards.start(0, key);
  cards.cluster().run_for(3 * kTick);
  CHECK(cards.last_put(1) == 0);
  cards.put(0, 1, 43);
  cards.cluster().run_for(kTick);
  CHECK(cards.last_put(1) == 43);
  CHECK(cards.read(0, reg::kAlarm) == 0);
}

TEST_CASE("the next job runs on cards that were reset in the middle of the last") {
  struct Killed {};
  Random random(6);
  Rig rig({"torus:2x2", "alveo-100g"});
  for (int job = 0; job < 12; ++job) {
    {
      std::vector<Team> teams = rig.form_teams({{0, 1, 2, 3}, {3, 1, 0}, {2, 0, 3, 1}}, random);
      Schedule schedule(rig, random);
      for (Team& team : teams) {
        for (int call = 0; call < 6; ++call) schedule.add_random(team, 1500);
      }
      for (uint32_t node = 0; node < 4; ++node) schedule.pace(node).in_flight = 100;
      const sim::Cycle end = rig.cluster().now() + random.below(12'000);
      CHECK_THROWS_AS(schedule.run([&] {
        if (rig.cluster().now() > end) throw Killed{};
        return Activity::kBusy;
      }),
                      Killed);
      for (const uint32_t node : random.subset(4, 4)) {
        rig.reset_card(node);
        rig.cluster().run_for(random.below(2'000));
      }
    }
    rig.start_next_job();
    CHECK(run_random_round(rig, random, 8, 300) >= 8);
    rig.close_dropped_groups();
    rig.require_clean();
  }
}

}  // namespace
}  // namespace tutti::test
