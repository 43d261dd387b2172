// Groups that the cards form among themselves.
#include <algorithm>

#include "tests/runtime/card/schedule.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

size_t exercise(Rig& rig, Random& random, std::vector<Team>& teams, uint32_t calls) {
  Schedule schedule(rig, random);
  for (Team& team : teams) {
    for (uint32_t call = 0; call < calls; ++call) schedule.add_random(team, 20);
  }
  return schedule.run();
}

// Uses up a card's slots, all but `spare`.
std::vector<card::GroupTicket> take_slots(card::Driver& driver, size_t spare) {
  std::vector<card::GroupTicket> tickets;
  while (const auto ticket = driver.open_group()) tickets.push_back(*ticket);
  for (; spare > 0; --spare) {
    driver.abandon_group(tickets.back());
    tickets.pop_back();
  }
  return tickets;
}

TEST_CASE("64 groups form at once, whatever the order in which members start them") {
  Random random(31);
  Rig rig({"torus:3x2", "alveo-100g"});
  std::vector<std::vector<uint32_t>> groups;
  groups.reserve(hls::kGroupSlots);
  while (groups.size() < hls::kGroupSlots) groups.push_back(random.subset(6, 6));
  std::vector<Team> teams = rig.form_teams(groups, random);
  REQUIRE(teams.size() == hls::kGroupSlots);
  CHECK(exercise(rig, random, teams, 2) == size_t{2} * 6 * hls::kGroupSlots);
  rig.require_clean();
  CHECK(rig.driver(0).messenger().progress().done);
  CHECK(rig.form_teams({{0, 1, 2}}, random).empty());
}

TEST_CASE("a group larger than one word of slots forms") {
  Random random(32);
  Rig rig({"torus:7x5", "ideal", narrow_cards()});
  std::vector<Team> teams = rig.form_teams({random.subset(35, 35), random.subset(23, 35)}, random);
  REQUIRE(teams.size() == 2);
  CHECK(exercise(rig, random, teams, 6) == size_t{6} * (35 + 23));
  rig.require_clean();
}

TEST_CASE("where slots run out unevenly all members give up, and their slots serve again") {
  Random random(33);
  for (const char* profile : {"ideal", "alveo-100g"}) {
    Rig rig({"torus:3x3", profile});
    for (uint32_t node = 0; node < rig.size(); ++node) take_slots(rig.driver(node), 2);
    for (int round = 0; round < 25; ++round) {
      std::vector<std::pair<uint32_t, std::vector<card::GroupTicket>>> taken;
      for (const uint32_t node : random.subset(1 + random.below(3), rig.size())) {
        taken.emplace_back(node, take_slots(rig.driver(node), 0));
      }
      // form_teams throws if members disagree.
      CHECK(rig.form_teams({random.subset(9, 9), random.subset(9, 9)}, random).empty());
      for (const auto& [node, tickets] : taken) {
        for (const card::GroupTicket ticket : tickets) rig.driver(node).abandon_group(ticket);
      }
      std::vector<Team> teams = rig.form_teams({random.subset(9, 9), random.subset(9, 9)}, random);
      REQUIRE(teams.size() == 2);
      CHECK(exercise(rig, random, teams, 2) == 36);
      teams.clear();
      rig.close_dropped_groups();
    }
  }
}

}  // namespace
}  // namespace tutti::test
