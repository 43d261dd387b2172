// Collectives through the driver on simulated cards. Schedule::run throws on a wrong byte or a
// hang.
#include <array>
#include <limits>

#include "runtime/card/memory_map.hpp"
#include "runtime/card/staging_ring.hpp"
#include "tests/runtime/card/schedule.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference_fold.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;
using enum Guarded::Place;

constexpr std::array kKindsWithData{kBroadcast, kReduce, kAllreduce};
constexpr size_t kNoLimit = std::numeric_limits<size_t>::max();

card::Collective by_cost(Random& random, CollectiveKind kind, size_t bytes, uint32_t members) {
  card::Collective collective = random_collective(random, kind, bytes, members);
  collective.tree.reset();
  return collective;
}

TEST_CASE("random collectives on overlapping groups") {
  Random random(1);
  for (const char* fabric : {"ring:1", "ring:2", "ring:3", "ring:8", "torus:1x3", "torus:2x2",
                             "torus:3x2", "torus:2x5", "torus:3x3", "torus:4x4"}) {
    for (const char* profile : {"ideal", "alveo-100g"}) {
      CAPTURE(fabric, profile);
      Rig rig({fabric, profile});
      for (int round = 0; round < 2; ++round) CHECK(run_random_round(rig, random, 16, 1100) >= 16);
      rig.require_clean();
    }
  }
}

TEST_CASE("random collectives on 128-bit cards") {
  Random random(2);
  for (const char* fabric : {"ring:2", "ring:5", "torus:3x3"}) {
    CAPTURE(fabric);
    Rig rig({fabric, random.one_in(2) ? "ideal" : "alveo-100g", narrow_cards()});
    REQUIRE(rig.word_bytes() == 16);
    for (int round = 0; round < 3; ++round) CHECK(run_random_round(rig, random, 20, 2100) >= 20);
    rig.require_clean();
  }
}

TEST_CASE("every type and operation, inline and streamed") {
  Random random(3);
  Rig rig({"torus:3x2"});
  Team team = rig.whole_team();
  Schedule schedule(rig, random);
  for (const auto& [type, operation] : every_fold()) {
    for (const size_t bytes : {16, 64, 2064}) {
      schedule.add(team, {card::Collective::allreduce(nullptr, nullptr, bytes, type, operation)});
    }
  }
  CHECK(schedule.run() == every_fold().size() * 3 * team.size());
  rig.require_clean();
}

TEST_CASE("every root, with the pattern and with every tree") {
  Random random(4);
  Rig rig({"torus:4x3"});
  for (const uint32_t members : {12, 7}) {
    Team team = rig.make_team(random.subset(members, rig.size()));
    Schedule schedule(rig, random);
    for (uint32_t root = 0; root < members; ++root) {
      for (const CollectiveKind kind : {kBroadcast, kReduce}) {
        card::Collective collective = by_cost(random, kind, 24, members);
        collective.root = root;
        schedule.add(team, {collective});
        collective.bytes = 2120;
        for (const TreeShape shape : kTreeShapes) {
          collective.tree = shape;
          schedule.add(team, {collective});
        }
      }
    }
    CHECK(schedule.run() == size_t{members} * members * 8);
  }
  rig.require_clean();
}

TEST_CASE("every ordered pair of collectives, with one member late") {
  Random random(5);
  Rig rig({"torus:3x2", "alveo-100g"});
  Team team = rig.whole_team();
  const std::array<std::pair<CollectiveKind, size_t>, 14> calls{{{kBarrier, 0},
                                                                 {kAlltoall, 100},
                                                                 {kAllgather, 100},
                                                                 {kGather, 100},
                                                                 {kScatter, 100},
                                                                 {kReduceScatter, 1000},
                                                                 {kScan, 100},
                                                                 {kExscan, 100},
                                                                 {kBroadcast, 8},
                                                                 {kReduce, 8},
                                                                 {kAllreduce, 8},
                                                                 {kBroadcast, 5000},
                                                                 {kReduce, 5000},
                                                                 {kAllreduce, 5000}}};
  for (const auto& first : calls) {
    for (const auto& second : calls) {
      Schedule schedule(rig, random);
      for (const auto& [kind, bytes] : {first, second}) {
        schedule.add(team, {by_cost(random, kind, bytes, team.size())});
      }
      for (uint32_t node = 0; node < rig.size(); ++node) {
        schedule.pace(node).in_flight = 1 + random.below(2);
      }
      schedule.pace(random.below(rig.size())).late_by = 5000;
      CHECK(schedule.run() == size_t{2} * team.size());
    }
  }
  rig.require_clean();
}

TEST_CASE("members run ahead past the queue's depth") {
  constexpr size_t kCalls = size_t{5} * hls::kQueueDepth;
  Random random(6);
  Rig rig({"ring:5", "alveo-100g"});
  Team team = rig.whole_team();
  for (const CollectiveKind kind : kKindsWithData) {
    for (const size_t in_flight : {size_t{1}, kNoLimit}) {
      Schedule schedule(rig, random);
      for (size_t call = 0; call < kCalls; ++call) {
        card::Collective collective = by_cost(random, kind, call % 40 == 39 ? 200 : 16, 5);
        collective.root = 0;
        schedule.add(team, {collective});
      }
      for (uint32_t node = 0; node < rig.size(); ++node) schedule.pace(node).in_flight = in_flight;
      schedule.pace(kind == kReduce ? 0 : 3) = {.late_by = 50'000, .longest_pause = 500};
      CHECK(schedule.run() == kCalls * team.size());
    }
  }
  rig.require_clean();
}

TEST_CASE("messages around the ends of a slot's own staging ring") {
  Random random(7);
  Rig rig({"ring:3", "alveo-100g"});
  const auto heaps = rig.take_heaps();
  Team team = rig.whole_team();
  const size_t ring = size_t{2} * hls::kProgressWords * rig.word_bytes();
  Schedule schedule(rig, random);
  for (const CollectiveKind kind : kKindsWithData) {
    for (const size_t bytes : {ring / 2, ring - 8, ring, ring + 8, 2 * ring, 3 * ring + 72}) {
      schedule.add(team, {random_collective(random, kind, bytes, 3), kOrdinary});
    }
  }
  schedule.pace(1).longest_pause = 4000;
  CHECK(schedule.run() == 54);
  rig.require_clean();
}

TEST_CASE("messages longer than the longest staging ring") {
  Random random(8);
  Rig rig({"ring:2"});
  Team team = rig.whole_team();
  for (const CollectiveKind kind : kKindsWithData) {
    Schedule schedule(rig, random);
    schedule.add(team,
                 {by_cost(random, kind, card::StagingRing::kMostBytes + 40'008, 2), kOrdinary});
    CHECK(schedule.run() == 2);
  }
  rig.require_clean();
}

TEST_CASE("overlapping groups are posted in opposite orders") {
  Random random(9);
  Rig rig({"torus:3x3", "alveo-100g"});
  std::vector<Team> teams;
  for (const uint32_t members : {9, 9, 6, 5, 3}) {
    teams.push_back(rig.make_team(random.subset(members, rig.size())));
  }
  Schedule schedule(rig, random);
  for (int round = 0; round < 5; ++round) {
    for (Team& team : teams) schedule.add_random(team, 2100);
  }
  for (uint32_t node = 0; node < rig.size(); ++node) {
    schedule.pace(node) = {.in_flight = kNoLimit, .reverses_teams = node % 2 == 1};
  }
  CHECK(schedule.run() == size_t{5} * (9 + 9 + 6 + 5 + 3));
  rig.require_clean();
}

TEST_CASE("every slot is busy at once, with no memory to borrow") {
  Random random(10);
  Rig rig({"torus:3x2"});
  const auto heaps = rig.take_heaps();
  std::vector<Team> teams;
  teams.reserve(hls::kGroupSlots);
  while (teams.size() < hls::kGroupSlots) teams.push_back(rig.make_team(random.subset(6, 6)));
  Schedule schedule(rig, random);
  for (const size_t bytes : {8, 34'000, 40, 700}) {
    for (Team& team : teams) {
      const auto kind = static_cast<CollectiveKind>(random.below(static_cast<size_t>(kExscan) + 1));
      schedule.add(team, {random_collective(
                              random, kind,
                              is_exchange(kind) || kind == kReduceScatter ? bytes / 6 : bytes, 6),
                          kOrdinary});
    }
  }
  for (uint32_t node = 0; node < rig.size(); ++node) {
    schedule.pace(node) = {.in_flight = kNoLimit, .reverses_teams = node % 2 == 1};
  }
  CHECK(schedule.run() == size_t{4} * hls::kGroupSlots * 6);
  rig.require_clean();
}

TEST_CASE("slots run out, and one is reused past the end of its generations") {
  Random random(11);
  Rig rig({"ring:4", "alveo-100g"});
  std::vector<Team> teams;
  teams.reserve(hls::kGroupSlots);
  while (teams.size() < hls::kGroupSlots) teams.push_back(rig.whole_team());
  for (int reuse = 0; reuse < 70; ++reuse) {
    REQUIRE_FALSE(rig.driver(0).open_group());
    teams.pop_back();
    teams.push_back(rig.make_team(random.subset(4, 4)));
    Schedule schedule(rig, random);
    for (int call = 0; call < 3; ++call) schedule.add_random(teams.back(), 40);
    schedule.add_random(teams.front(), 40);
    CHECK(schedule.run() == 16);
  }
  rig.require_clean();
}

}  // namespace
}  // namespace tutti::test
