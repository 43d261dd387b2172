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
uint32_t walk(const Topology& topology, uint32_t node, uint32_t goal, Dependencies& waits_for) {
  const NodeAddress last = address_of(topology, topology.node_count() - 1);
  Header header;
  header.node = address_of(topology, goal);
  std::vector<Channel> path;
  for (uint32_t input = Lanes<4>::kOfLinks; path.size() <= topology.node_count();) {
    const uint32_t lane = route<4>(place_of(address_of(topology, node), last), header, input);
    if (lane >= Lanes<4>::kOfLinks) break;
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

}  // namespace

TEST_CASE("every route is shortest, and no channels wait in a cycle") {
  const Topology topology =
      Topology::parse(GENERATE("ring:1", "ring:2", "ring:3", "ring:16", "ring:37", "torus:1x5",
                               "torus:2x2", "torus:4x4", "torus:5x6", "torus:8x7"));
  CAPTURE(topology.name());
  Dependencies waits_for;
  for (uint32_t from = 0; from < topology.node_count(); ++from) {
    for (uint32_t to = 0; to < topology.node_count(); ++to) {
      REQUIRE(walk(topology, from, to, waits_for) == topology.distance(from, to));
    }
  }
  CHECK(!has_cycle(waits_for));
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

TEST_CASE("the cycle check sees a cycle") {
  CHECK(has_cycle({{{0, 0}, {{1, 0}}}, {{1, 0}, {{0, 0}}}}));
}
