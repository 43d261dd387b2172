#include <algorithm>
#include <numeric>
#include <set>

#include "collectives/fat_trees/forwarding.hpp"
#include "collectives/fat_trees/itineraries.hpp"
#include "collectives/input_error.hpp"
#include "collectives/topology.hpp"
#include "collectives/trees/range_tree.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

std::vector<uint32_t> first_numbers(size_t count) {
  std::vector<uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// Follows every turn through the switches' tables, and returns the most that share a cable.
uint32_t worst_load(const SwitchedFabric& fabric, const std::vector<uint32_t>& cards,
                    const std::vector<Itinerary>& itineraries) {
  const Forwarding forwarding(fabric);
  const switched::Network& network = forwarding.network();
  std::set<std::pair<size_t, size_t>> pairs;
  uint32_t worst = 0;
  for (size_t step = 0; step < itineraries.front().size(); ++step) {
    std::vector<uint32_t> loads(network.links());
    for (size_t from = 0; from < cards.size(); ++from) {
      const Turn& turn = itineraries[from].at(step);
      if (!turn.to) continue;
      const uint32_t goal = cards.at(*turn.to);
      switched::Node at = network.switch_of(fabric.hosts()[cards[from]]);
      for (uint32_t left = fabric.switches_between(cards[from], goal); left != 0; --left) {
        const switched::Plug exit{at, forwarding.port(at, goal, turn.alias)};
        worst = std::max(worst, ++loads.at(network.link(exit)));
        at = network.peer(exit).node;
      }
      REQUIRE((at == fabric.hosts()[goal] && itineraries[*turn.to][step].from == from &&
               pairs.emplace(from, *turn.to).second));
    }
  }
  CHECK(pairs.size() == cards.size() * (cards.size() - 1));
  return worst;
}

uint32_t worst_shift_load(const std::string& name) {
  CAPTURE(name);
  const SwitchedFabric fabric(name);
  const std::vector<uint32_t> cards = first_numbers(fabric.hosts().size());
  return worst_load(fabric, cards, shift_itineraries(fabric, cards));
}

TEST_CASE("a fat tree's name gives its job") {
  const Topology topology = Topology::parse("FatTree:2x2x4:Hosts=9,0-1,4");
  CHECK(topology.switched()->hosts() == switched::Job{0, 1, 4, 9});
  CHECK(Topology::parse(topology.name()) == topology);
  for (uint32_t card = 0; card < 4; ++card) {
    CHECK(topology.switches_between(0, card) == std::array{0U, 1U, 3U, 5U}.at(card));
    CHECK_FALSE(topology.neighbour(card, 0));
  }
  const switched::Job random = SwitchedFabric("fattree:8x8:random=20:seed=2").hosts();
  CHECK(std::set(random.begin(), random.end()).size() == 20);
  CHECK(random != SwitchedFabric("fattree:8x8:random=20").hosts());
  CHECK(SwitchedFabric("fattree:8x8x8").routing() == Routing::kTables);
}

TEST_CASE("impossible fat trees are refused") {
  for (const std::string rest :
       {"", "0x4", "4x4/3", "300x2", "64x32", "8x8x8:routing=steps",
        "4x4:", "4x4:hosts=", "4x4:hosts=16", "4x4:hosts=3-1", "4x4:hosts=1,0-2", "4x4:hosts=1,",
        "4x4:random=17", "4x4:random=0", "4x4:seed=1", "4x4:hosts=1:random=2", "4x4:routing=best",
        "4x4:switch=fifo:switch=fifo", "4x4:colour=red"}) {
    CAPTURE(rest);
    CHECK_THROWS_AS(Topology::parse("fattree:" + rest), InputError);
  }
}

TEST_CASE("per-step routes and padded shifts share no cable, where physical routes do") {
  CHECK(worst_shift_load("fattree:3x4:hosts=0,1,4,8:routing=physical") == 2);
  CHECK(worst_shift_load("fattree:3x4:hosts=0,1,4,8:routing=tables") == 1);
  CHECK(worst_shift_load("fattree:4x4/2") == 2);
  for (uint32_t hosts = 5; hosts <= 24; ++hosts) {
    const std::string job = ":random=" + std::to_string(hosts) + ":seed=" + std::to_string(hosts);
    CHECK(worst_shift_load("fattree:6x4" + job) == 1);
    CHECK(worst_shift_load("fattree:3x3x3" + job) == 1);
    CHECK(worst_shift_load("fattree:6x4" + job + ":routing=padded") == 1);
  }
}

TEST_CASE("a part of the job gets routes of its own") {
  const SwitchedFabric fabric("fattree:3x4");
  const std::vector<uint32_t> cards{0, 1, 2, 4, 8, 9, 11};
  CHECK(worst_load(fabric, cards, shift_itineraries(fabric, cards)) == 1);
}

TEST_CASE("a tree's phases share no cable, and are as many as its busiest has blocks") {
  const SwitchedFabric fabric("fattree:3x4/4:hosts=0-3,5,6,8-10");
  const std::vector<uint32_t> cards = first_numbers(9);
  const std::vector<Itinerary> phases = phased_itineraries(fabric, cards);
  CHECK(phases.front().size() == 4 * 5);
  CHECK(worst_load(fabric, cards, phases) == 1);
}

TEST_CASE("a range tree has the least depth for its number of children") {
  for (const uint32_t most_children : {2, 4}) {
    for (uint32_t size = 1; size <= 90; ++size) {
      const Tree tree = range_tree(first_numbers(size), size / 3, most_children);
      std::vector<uint32_t> depths(size);
      std::vector<uint32_t> children(size);
      for (const uint32_t member : std::span(tree.order).subspan(1)) {
        depths[member] = depths[tree.parents[member]] + 1;
        ++children[tree.parents[member]];
      }
      uint32_t least_depth = 0;
      for (uint32_t full = 1; full < size; full = full * most_children + 1) ++least_depth;
      CHECK((tree.order.front() == size / 3 && std::ranges::max(depths) == least_depth &&
             std::ranges::max(children) <= most_children));
    }
  }
}

}  // namespace
}  // namespace tutti::test
