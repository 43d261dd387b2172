#include "hls/network/route.hpp"

#include <map>
#include <set>

#include "collectives/topology.hpp"
#include "tests/support/catch.hpp"

namespace {

using namespace tutti;
using namespace tutti::hls;

// A channel of a cable: the node that it leaves, and its lane there.
using Channel = std::pair<uint32_t, uint32_t>;
using Dependencies = std::map<Channel, std::set<Channel>>;

NodeAddress address_of(const Topology& topology, uint32_t node) {
  return node % topology.width() + node / topology.width() * 1024;
}

// Follows a packet from router to router, and returns its hops.
template <int Ports = 4>
uint32_t walk(const Topology& topology, uint32_t node, uint32_t goal, Dependencies& waits_for) {
  const NodeAddress last = address_of(topology, topology.node_count() - 1);
  Header header;
  header.node = address_of(topology, goal);
  std::vector<Channel> path;
  for (uint32_t input = Lanes<Ports>::kOfLinks; path.size() <= topology.node_count();) {
    const uint32_t lane = route<Ports>(place_of(address_of(topology, node), last), header, input);
    if (lane >= Lanes<Ports>::kOfLinks) break;
    if (!path.empty()) waits_for[path.back()].emplace(node, lane);
    path.emplace_back(node, lane);
    node = topology.neighbour(node, lane / 2).value();
    input = Topology::opposite(lane / 2) * 2 + lane % 2;
  }
  REQUIRE(node == goal);
  return static_cast<uint32_t>(path.size());
}

// Takes away the channels that wait for no other, until only cycles are left.
bool has_cycle(Dependencies waits_for) {
  for (size_t before = waits_for.size() + 1; waits_for.size() < before;) {
    before = waits_for.size();
    for (auto& [channel, others] : waits_for) {
      std::erase_if(others, [&](const Channel& other) { return !waits_for.contains(other); });
    }
    std::erase_if(waits_for, [](const auto& entry) { return entry.second.empty(); });
  }
  return !waits_for.empty();
}

template <int Ports>
Dependencies walk_all_pairs(const Topology& topology) {
  Dependencies waits_for;
  for (uint32_t from = 0; from < topology.node_count(); ++from) {
    for (uint32_t to = 0; to < topology.node_count(); ++to) {
      REQUIRE(walk<Ports>(topology, from, to, waits_for) == topology.distance(from, to));
    }
  }
  return waits_for;
}

// As if packets kept their channel on the cable that closes a ring.
Dependencies without_dateline(const Dependencies& waits_for) {
  const auto merge = [](Channel channel) { return Channel{channel.first, channel.second & ~1U}; };
  Dependencies merged;
  for (const auto& [channel, others] : waits_for) {
    for (const Channel& other : others) merged[merge(channel)].insert(merge(other));
  }
  return merged;
}

// On a side of 4, the routes of two hops alternate in direction and so close no cycle.
void check_channels(const Topology& topology, const Dependencies& waits_for) {
  CAPTURE(topology.name());
  CHECK(!has_cycle(waits_for));
  CHECK(has_cycle(without_dateline(waits_for)) == (topology.width() > 4 || topology.height() > 4));
}

}  // namespace

TEST_CASE("routes on a ring are shortest, and the dateline breaks every cycle of waits") {
  const Topology ring = Topology::ring(GENERATE(range(1U, 65U)));
  check_channels(ring, walk_all_pairs<2>(ring));
  check_channels(ring, walk_all_pairs<4>(ring));
}

TEST_CASE("routes on a torus are shortest, and the dateline breaks every cycle of waits") {
  const uint32_t width = GENERATE(range(1U, 11U), 16U);
  const uint32_t height = GENERATE(range(1U, 11U), 16U);
  const Topology torus = Topology::torus(width, height);
  check_channels(torus, walk_all_pairs<4>(torus));
}

TEST_CASE("routes hold at the largest coordinates") {
  const Topology topology = Topology::parse(GENERATE("ring:1024", "torus:64x64"));
  Dependencies waits_for;
  for (uint32_t to = 0; to < topology.node_count(); to += 31) {
    for (const uint32_t from : {0U, topology.node_count() - 2, topology.node_count() - 1}) {
      REQUIRE(walk(topology, from, to, waits_for) == topology.distance(from, to));
    }
  }
}

// The switches' routes climb and then descend, so with these the channels form no cycle either.
TEST_CASE("behind a switch, a packet leaves by the first lane or has arrived, whatever its alias") {
  constexpr uint32_t kCards = 7;
  constexpr uint32_t kEngine = Lanes<2>::kOfLinks;
  for (uint32_t node = 0; node < kCards; ++node) {
    Place place = place_of(node, kCards - 1);
    place.switched = true;
    for (const uint32_t alias : {0, 1, 63}) {
      Header header;
      for (uint32_t goal = 0; goal < kCards; ++goal) {
        header.node = goal + 1024 * alias;
        CHECK(route<2>(place, header, kEngine) == (goal == node ? kEngine : 0));
      }
      header.node = kCards + 1024 * alias;
      CHECK(route<2>(place, header, kEngine) == +Lanes<2>::kDiscard);
    }
  }
}
