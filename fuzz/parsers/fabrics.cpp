// The names of rings, tori and fat trees.
#include "collectives/topology.hpp"
#include "fuzz/target.hpp"

void tutti::fuzz::try_input(std::string_view input) {
  const Topology topology = Topology::parse(input);
  require(topology.node_count() >= 1 && topology.node_count() <= Topology::kMaxNodes,
          "a fabric is within the limit");
  require(Topology::parse(topology.name()) == topology, "a fabric reads as it is written");
}
