// Exchanges, scans and reduce-scatters through the driver. Schedule::run throws on a wrong byte or
// a hang.
#include <array>
#include <limits>

#include "runtime/card/exchange/phase_table.hpp"
#include "tests/runtime/card/schedule.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;
using enum ExchangeMethod;
using enum Guarded::Place;

constexpr size_t kNoLimit = std::numeric_limits<size_t>::max();

card::Collective all_to_all(size_t bytes, ExchangeMethod method, bool irregular = false) {
  return {.kind = kAlltoall, .bytes = bytes, .method = method, .irregular = irregular};
}

TEST_CASE("both rules keep phases apart, with late hosts, stalls and unequal blocks") {
  Random random(21);
  for (const char* fabric :
       {"ring:2", "ring:8", "torus:1x4", "torus:2x2", "torus:5x3", "torus:4x8"}) {
    for (const ExchangeMethod method : {kPhased, kPhasedAnd, kBarriers}) {
      CAPTURE(fabric, exchange_method_name(method));
      Rig rig({fabric, random.one_in(2) ? "ideal" : "alveo-100g"});
      Team team = rig.make_team(random.subset(rig.size(), rig.size()));
      // Its traffic stalls the links and the host's bus that the exchange uses.
      Team noise = rig.make_team(random.subset(rig.size(), rig.size()));
      Schedule schedule(rig, random);
      const Call& call =
          schedule.add(team, {all_to_all(rig.size() > 8 ? 1500 : 20'000, method, true)});
      schedule.add_random(noise, 500, std::array{kBroadcast, kAllreduce, kGather});
      schedule.randomise_paces();
      for (uint32_t node = 0; node < rig.size(); ++node) schedule.pace(node).in_flight = 2;
      CHECK(schedule.run() == 2 * rig.size());
      CHECK(call.algorithm() == exchange_method_name(method));
      rig.require_clean();
    }
  }
}

TEST_CASE("exchanges on several groups compete for the switch, in opposite orders") {
  Random random(22);
  Rig rig({"torus:3x3", "alveo-100g"});
  std::vector<Team> teams;
  teams.reserve(3);
  while (teams.size() < 3) teams.push_back(rig.make_team(random.subset(9, 9)));
  Schedule schedule(rig, random);
  std::vector<const Call*> calls;
  for (int round = 0; round < 4; ++round) {
    for (Team& team : teams)
      calls.push_back(&schedule.add(team, {all_to_all(3000, kPhased, round == 2)}));
  }
  for (uint32_t node = 0; node < rig.size(); ++node) {
    schedule.pace(node) = {.in_flight = kNoLimit, .reverses_teams = node % 2 == 1};
  }
  CHECK(schedule.run() == calls.size() * 9);
  CHECK(calls.front()->algorithm() == "shift");

  Schedule alone(rig, random);
  const Call& call = alone.add(teams[1], {all_to_all(3000, kPhased)});
  CHECK(alone.run() == 9);
  CHECK(call.algorithm() == "phased");
  rig.require_clean();
}

TEST_CASE("a group that does not span the fabric shifts") {
  Random random(23);
  Rig rig({"torus:3x3"});
  Team team = rig.make_team(random.subset(8, 9));
  Schedule schedule(rig, random);
  const Call& call = schedule.add(team, {all_to_all(5000, kPhased)});
  CHECK(schedule.run() == 8);
  CHECK(call.algorithm() == "shift");
  CHECK(call.note().empty());
}

TEST_CASE("a schedule too large for the card gives way to shifts, and says so") {
  CHECK(card::phases_at(Topology::ring(88), 5).size() == 968);
  CHECK(card::phases_at(Topology::torus(17, 16), 5).empty());
  Random random(24);
  Rig rig({"ring:92"});
  Team team = rig.whole_team();
  Schedule schedule(rig, random);
  const Call& call = schedule.add(team, {all_to_all(8, kPhased)});
  CHECK(schedule.run() == 92);
  CHECK(call.algorithm() == "shift");
  CHECK_THAT(std::string(call.note()),
             Catch::Matchers::StartsWith("the fabric's all-to-all schedule is too large"));
}

TEST_CASE("members with unequal memory agree on slices") {
  Random random(25);
  Rig rig({"torus:2x2", "alveo-100g"});
  const std::vector<card::Buffer> heap = rig.take_heap(2);
  Team team = rig.make_team(random.subset(4, 4));
  Schedule schedule(rig, random);
  for (const CollectiveKind kind : {kAlltoall, kAllgather, kGather, kScatter}) {
    for (uint32_t root = 0; root < 4; ++root) {
      card::Collective collective = random_collective(random, kind, 30'000, 4);
      collective.root = root;
      schedule.add(team, {collective, kOrdinary});
    }
  }
  CHECK(schedule.run() == 64);
  rig.require_clean();
}

TEST_CASE("blocks longer than the staging memory") {
  Random random(26);
  Rig rig({"ring:2"});
  Team team = rig.whole_team();
  Schedule schedule(rig, random);
  schedule.add(team, {all_to_all((size_t{3} << 20U) + 5, kPhased), kOrdinary});
  CHECK(schedule.run() == 2);
  rig.require_clean();
}

TEST_CASE("small collectives run on while an exchange does") {
  Random random(27);
  Rig rig({"ring:8", "alveo-100g"});
  Team team = rig.whole_team();
  Team other = rig.whole_team();
  Schedule schedule(rig, random);
  const Call& exchange = schedule.add(team, {all_to_all(64 << 10, kPhased), kReachable});
  const Call* last = nullptr;
  for (int call = 0; call < 5; ++call) last = &schedule.add(other, {card::Collective::barrier()});
  for (uint32_t node = 0; node < rig.size(); ++node) schedule.pace(node).in_flight = 2;
  bool overtook = false;
  schedule.run([&] {
    overtook = overtook || (last->all_checked() && !exchange.any_checked());
    return Activity::kFinished;
  });
  CHECK(overtook);
}

TEST_CASE("scans and reduce-scatters, in place and with the smallest windows") {
  Random random(28);
  for (const char* fabric : {"ring:1", "ring:2", "torus:3x2"}) {
    CAPTURE(fabric);
    Rig rig({fabric});
    std::vector<Team> teams;
    teams.reserve(6);
    teams.push_back(rig.whole_team());
    while (teams.size() < 6) teams.push_back(rig.make_team(random.subset(rig.size(), rig.size())));
    Schedule schedule(rig, random);
    for (const CollectiveKind kind : {kScan, kExscan, kReduceScatter, kReduceScatter}) {
      for (Team& team : teams) {
        card::Collective collective = random_collective(
            random, kind, random.pick(std::array{2048, 9000, 40'000}), rig.size());
        collective.tree = TreeShape::kChain;
        schedule.add(team, {collective});
      }
    }
    for (uint32_t node = 0; node < rig.size(); ++node) schedule.pace(node).in_flight = kNoLimit;
    CHECK(schedule.run() == 24 * rig.size());
    rig.require_clean();
  }
}

TEST_CASE("a reduce-scatter outruns slow hosts through the smallest rings, with odd blocks") {
  Random random(30);
  Rig rig({"ring:3"});
  const auto heaps = rig.take_heaps();
  Team team = rig.whole_team();
  Schedule schedule(rig, random);
  for (const TreeShape shape : kTreeShapes) {
    for (const size_t bytes : {30'008, 50'200}) {
      schedule.add(team, {{.kind = kReduceScatter, .bytes = bytes, .tree = shape}, kOrdinary});
    }
  }
  schedule.pace(1).longest_pause = 6000;
  CHECK(schedule.run() == 18);
  rig.require_clean();
}

TEST_CASE("scans, gathers and scatters of one word follow the group's pattern") {
  Random random(29);
  for (const char* fabric : {"ring:1", "ring:2", "ring:7", "torus:4x4", "torus:5x3", "torus:6x6"}) {
    CAPTURE(fabric);
    Rig rig({fabric, "alveo-100g"});
    Team team = rig.whole_team();
    Schedule schedule(rig, random);
    std::vector<const Call*> calls;
    for (int round = 0; round < 4; ++round) {
      for (const CollectiveKind kind : {kScan, kExscan, kAllgather, kGather, kScatter}) {
        const size_t most = is_exchange(kind) ? 64 / rig.size() : 64;
        card::Collective collective =
            random_collective(random, kind, 1 + random.below(most), rig.size());
        collective.tree.reset();
        collective.method.reset();
        collective.irregular = kind == kAllgather && round == 0 && most > 1;
        if (collective.irregular) collective.bytes = most / 2;
        calls.push_back(&schedule.add(team, {collective}));
      }
    }
    schedule.randomise_paces();
    CHECK(schedule.run() == calls.size() * rig.size());
    for (const Call* call : calls)
      CHECK((call->algorithm() == "exchange" || call->algorithm() == "none"));
    rig.require_clean();
  }
}

TEST_CASE("a malformed exchange is refused before anything is sent") {
  Rig rig({"ring:2"});
  Team team = rig.whole_team();
  std::array<std::byte, 64> bytes{};
  const auto start = [&](card::Collective collective) {
    collective.source = bytes.data();
    collective.destination = &bytes[32];
    team.groups[0].start(collective);
  };
  CHECK_THROWS_WITH(start(all_to_all(8, kRing)), "only an allgather can go round a ring");
  CHECK_THROWS_WITH(start(all_to_all(8, kShift, true)), "a v form needs a block for each member");
  CHECK_THROWS_WITH(start({.kind = kGather, .bytes = 8, .method = kPhased}),
                    "a gather or scatter has no phases");
  CHECK_THROWS_WITH(
      start({.kind = kReduceScatter, .irregular = true, .source_blocks = {{0, 8}, {16, 8}}}),
      "a reduce-scatter's blocks must lie end to end");
}

}  // namespace
}  // namespace tutti::test
