// Every fault that cannot be recovered reaches every driver, and the next job starts cleanly.
#include <array>
#include <string>
#include <vector>

#include "sim/fault_plan.hpp"
#include "tests/runtime/card/schedule.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using card::Collective;
using Errors = std::vector<std::string>;

constexpr uint32_t kTimeoutTicks = 16;
// A timeout, a heartbeat's interval, and the way round the fabric.
constexpr sim::Cycle kBound = sim::Cycle{2} * kTimeoutTicks * hls::kTickCycles;

struct Job {
  Job() : rig({"ring:4"}), team(rig.whole_team()) {
    for (uint32_t node = 0; node < rig.size(); ++node) {
      rig.cluster().host(node).write_register(hls::reg::kLinkTimeout, kTimeoutTicks);
      rig.driver(node).await_links();
    }
  }

  void start_sums(uint32_t first_rank = 0) {
    for (uint32_t rank = first_rank; rank < team.size(); ++rank) {
      std::vector<int32_t>& own = values[rank];
      team.groups[rank].start(Collective::allreduce(own.data(), own.data(), 4 * own.size(),
                                                    hls::ElementType::kI32, hls::Operation::kSum));
    }
  }

  // Each host does what a rank and its heartbeat do, until it gets an error or the bound is over.
  Errors errors(std::optional<uint32_t> dead_host = std::nullopt) {
    Errors found(rig.size());
    const sim::Cycle end = rig.cluster().now() + kBound;
    while (rig.cluster().now() < end) {
      for (uint32_t node = 0; node < rig.size(); ++node) {
        if (node == dead_host || !found[node].empty()) continue;
        try {
          rig.driver(node).beat(kTimeoutTicks);
          rig.driver(node).probe_links();
          rig.driver(node).progress();
          rig.driver(node).check_faults();
        } catch (const card::CardFault& fault) {
          found[node] = fault.what();
          CHECK(fault.is_dead_host() == dead_host.has_value());
        }
      }
      rig.cluster().run_for(hls::kTickCycles);
    }
    return found;
  }

  Rig rig;
  Team team;
  std::vector<std::vector<int32_t>> values{4, std::vector<int32_t>(3000, 1)};
};

std::string silent_link(uint32_t card, uint32_t port) {
  return "card " + std::to_string(card) + ", port " + std::to_string(port) + ": the link to card " +
         std::to_string((card + (port == 0 ? 1 : 3)) % 4) + ", port " + std::to_string(1 - port) +
         " has gone silent: the cable or one of its ends is dead";
}

TEST_CASE_METHOD(Job, "members that wait for a late one get no error") {
  start_sums(1);
  CHECK(errors() == Errors(4));
}

TEST_CASE_METHOD(Job, "a dead cable is named on every card, busy or waiting") {
  start_sums(GENERATE(0U, 1U));
  rig.cluster().run_for(100);
  rig.cluster().inject(sim::Outage{.node = 1, .port = 0});
  for (const std::string& error : errors()) {
    CAPTURE(error);
    CHECK((error == silent_link(1, 0) || error == silent_link(2, 1)));
  }
  CHECK_THROWS_AS(team.groups[0].start(Collective::barrier()), card::CardFault);
}

TEST_CASE_METHOD(Job, "a dead card is named by its own host and by its neighbours") {
  start_sums(1);
  rig.cluster().run_for(2000);
  rig.cluster().inject(sim::Stoppage{.node = 2});
  const Errors found = errors();
  CAPTURE(found);
  CHECK(found[2] == "card 2, host port: the card does not answer, and is dead");
  for (const uint32_t node : {0U, 1U, 3U}) {
    CHECK((found[node] == silent_link(1, 0) || found[node] == silent_link(3, 1)));
  }
  CHECK(rig.driver(2).counters().empty());
}

TEST_CASE_METHOD(Job, "a host that stops beating is dead, unless it has disarmed its card") {
  rig.driver(3).beat(kTimeoutTicks);
  rig.driver(3).beat(0);
  CHECK(errors(3) == Errors(4));
  rig.driver(3).beat(kTimeoutTicks);
  const std::string dead = "card 3, host port: the host has missed its heartbeat, and is dead";
  CHECK(errors(3) == Errors{dead, dead, dead, ""});
}

TEST_CASE_METHOD(Job, "a DMA error reaches every host, and no member has a wrong sum") {
  const bool is_read = GENERATE(true, false);
  sim::DmaFaults& faults = *rig.cluster().host(1).memory().faults;
  (is_read ? faults.reads : faults.writes) = true;
  start_sums();
  CHECK(errors() == Errors(4, is_read
                                  ? "card 1, host port: a DMA read of host memory has failed"
                                  : "card 1, host port: a DMA write to host memory has failed"));
  for (const std::vector<int32_t>& own : values) {
    CHECK(std::ranges::all_of(own, [](int32_t value) { return value == 1 || value == 4; }));
  }
}

TEST_CASE_METHOD(Job, "a refused command ends the others' waits too") {
  start_sums();
  rig.cluster().host(0).write_register(
      hls::reg::kGroup, static_cast<uint32_t>(hls::group::kGeneration.put(1) |
                                              hls::group::kAction.put(static_cast<uint32_t>(
                                                  hls::GroupAction::kClose))));
  const std::string given_up =
      "card 0, host port: the host has given up, since the card refused a command";
  CHECK(errors() == Errors{"card 0, host port: the card has refused a command for a closed group",
                           given_up, given_up, given_up});
}

TEST_CASE("start-up waits for a late card, and names what stays dead or is miscabled") {
  const Topology topology = Topology::parse("ring:3");
  cli::SimulatedHosts hosts(topology, sim::load_profile("ideal"));
  std::array<uint32_t, 3> nodes{0, 1, 2};
  std::array<uint16_t, 3> keys{1, 1, 1};
  const auto problem = [&]() -> std::string {
    try {
      std::deque<card::Driver> drivers;
      for (uint32_t card = 0; card < 3; ++card) {
        drivers.emplace_back(hosts.device(card), topology, nodes[card], keys[card]);
      }
      for (card::Driver& driver : drivers) driver.await_links();
    } catch (const card::CardError& error) {
      return error.what();
    }
    return "none";
  };
  SECTION("a late card, and a cable that loses every early greeting") {
    hosts.cluster().inject(sim::Stoppage{.node = 2, .duration = 50'000});
    hosts.cluster().inject(sim::Outage{.node = 0, .port = 0, .duration = 120'000});
    CHECK(problem() == "none");
  }
  SECTION("a dead card") {
    hosts.cluster().inject(sim::Stoppage{.node = 2});
    CHECK(problem() == "card 2, host port: it does not answer");
  }
  SECTION("a dead cable") {
    hosts.cluster().inject(sim::Outage{.node = 2, .port = 1});
    CHECK(problem() == "card 1, port 0: the link to card 2, port 1 does not come up");
  }
  SECTION("another job's card") {
    keys[1] = 2;
    CHECK(problem() == "card 0, port 0: the link to card 1, port 1 leads to a card of another job");
  }
  SECTION("swapped cards") {
    nodes = {0, 2, 1};
    CHECK(problem() ==
          "card 0, port 0: the link to card 1, port 1 is miscabled: it leads to card 2, port 1");
  }
}

TEST_CASE("the same cards serve job after job, each killed at a random moment") {
  struct Killed {};
  Random random(GENERATE(1U, 2U));
  Rig rig({"torus:3x2"});
  int killed_jobs = 0;
  for (int job = 0; job < 8; ++job) {
    CAPTURE(job);
    try {
      Team whole = rig.whole_team();
      Team part = rig.make_team(random.subset(3, rig.size()));
      Schedule schedule(rig, random);
      for (int call = 0; call < 30; ++call) schedule.add_random(call % 3 == 0 ? part : whole, 600);
      schedule.randomise_paces();
      const sim::Cycle end = rig.cluster().now() + random.below(4000);
      schedule.run([&] {
        if (rig.cluster().now() >= end) throw Killed();
        return Activity::kFinished;
      });
    } catch (const Killed&) {
      ++killed_jobs;
    }
    // The next job may come at once, or after the cards have raised an alarm.
    if (job % 2 == 0) rig.driver(random.below(rig.size())).beat(1);
    rig.cluster().run_for(random.pick(std::array{0U, 300U, 5000U}));
    rig.start_next_job();
    for (uint32_t node = 0; node < rig.size(); ++node) rig.driver(node).await_links();
    CHECK(run_random_round(rig, random, 6, 300) > 0);
    rig.require_clean();
  }
  CHECK(killed_jobs >= 6);
}

TEST_CASE_METHOD(Job, "counters tell each port's and engine's work") {
  for (int barrier = 0; barrier < 5; ++barrier) {
    for (card::Group& group : team.groups) group.start(Collective::barrier());
  }
  CHECK(errors() == Errors(4));
  // A barrier on a ring of four sends one packet to each other card.
  uint32_t sent = 0;
  for (uint32_t node = 0; node < 4; ++node) {
    for (const card::Count& count : rig.driver(node).counters()) {
      CAPTURE(count.part, count.name);
      if (count.name == "sent") sent += count.value;
      if (count.is_fault) CHECK(count.value == 0);
      if (count.part == "engines") CHECK(count.value == (count.name == "barrier" ? 5 : 0));
    }
  }
  CHECK(sent == 5 * 4 * (1 + 2 + 1));
  CHECK(card::describe({{"port_0", "sent", 3},
                        {"port_0", "bad_frames", 1},
                        {"port_1", "sent", 0},
                        {"engines", "put", 2}}) == "port 0: 3 sent, 1 bad frames; engines: 2 put");
}

}  // namespace
}  // namespace tutti::test
