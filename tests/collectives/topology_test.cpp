#include "collectives/topology.hpp"

#include <algorithm>
#include <vector>

#include "collectives/input_error.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

TEST_CASE("fabrics are parsed in any case, and impossible ones refused") {
  CHECK(Topology::parse("Torus:4X2").name() == "torus:4x2");
  CHECK(Topology::parse("RING:1").node_count() == 1);
  for (const char* text :
       {"", "ring", "ring:0", "ring:-1", "ring:4x4", "ring:1025", "ring:99999999999", "torus:4",
        "torus:4x", "torus:2x2x2", "torus:1x65", "torus:65x64", "fattree:4", "mesh:4"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(Topology::parse(text), InputError);
  }
}

TEST_CASE("the default fabric is the squarest torus, or a ring") {
  CHECK(Topology::for_ranks(1).name() == "ring:1");
  CHECK(Topology::for_ranks(7).name() == "ring:7");
  CHECK(Topology::for_ranks(12).name() == "torus:4x3");
  CHECK(Topology::for_ranks(4096).name() == "torus:64x64");
  for (const uint32_t ranks : {0, 1031, 4097}) {
    CHECK_THROWS_AS(Topology::for_ranks(ranks), InputError);
  }
}

TEST_CASE("distances are those of a search along the cables") {
  for (const char* name : {"ring:1", "ring:2", "ring:7", "torus:1x3", "torus:2x2", "torus:5x4"}) {
    const Topology fabric = Topology::parse(name);
    std::vector<uint32_t> reached{fabric.node_count() / 2};
    std::vector<uint32_t> hops(fabric.node_count());
    for (size_t next = 0; next < reached.size(); ++next) {
      const uint32_t node = reached[next];
      CHECK(fabric.distance(reached.front(), node) == hops[node]);
      for (uint32_t port = 0; port < Topology::kPorts; ++port) {
        const auto neighbour = fabric.neighbour(node, port);
        if (!neighbour) continue;
        CHECK(fabric.neighbour(*neighbour, Topology::opposite(port)) == node);
        if (std::ranges::count(reached, *neighbour) != 0) continue;
        hops[*neighbour] = hops[node] + 1;
        reached.push_back(*neighbour);
      }
    }
    CHECK(reached.size() == fabric.node_count());
    CHECK(hops[reached.back()] == fabric.diameter());
  }
}

}  // namespace
}  // namespace tutti::test
