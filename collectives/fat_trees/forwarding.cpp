// A switch of a generated tree has its ports downward first, and then one for each switch above.
#include "collectives/fat_trees/forwarding.hpp"

#include "collectives/switched/coloured_tables.hpp"
#include "collectives/switched/complete_tables.hpp"
#include "collectives/switched/job_router.hpp"

namespace tutti {
namespace {

using namespace switched;

Tables tables_for(const SwitchedFabric& fabric, const FatTree& tree) {
  if (fabric.routing() == Routing::kTables || fabric.routing() == Routing::kSteps) {
    return route_job(tree, fabric.hosts(), RankOrder::kKeep).tables;
  }
  Tables tables = physical_tables(tree);
  if (fabric.routing() == Routing::kPadded) {
    colour_job(tree, fabric.hosts(), Colouring::kModulo, tables);
  }
  return tables;
}

}  // namespace

Forwarding::Forwarding(const SwitchedFabric& fabric)
    : fabric_(fabric), tree_(make_fat_tree(fabric.shape())), tables_(tables_for(fabric, tree_)) {}

Port Forwarding::port(Node at, uint32_t card, uint32_t alias) const {
  const FatTreeShape& shape = fabric_.shape();
  const Port usual = tables_.port(at, fabric_.hosts()[card]);
  if (alias == 0) return usual;
  const uint32_t top = (alias - 1) % fabric_.paths();
  if (tree_.level(at) == kLeafLevel && usual > shape.hosts) {
    return static_cast<Port>(shape.hosts + 1 + top % shape.spines);
  }
  if (tree_.level(at) == kSpineLevel && usual > shape.leaves) {
    return static_cast<Port>(shape.leaves + 1 + top / shape.spines);
  }
  return usual;
}

uint32_t alias_of(const FatTreeShape& shape, const Message& message) {
  constexpr size_t kSwitchesThroughCore = 5;
  const std::vector<Port>& route = message.route;
  if (route.size() == 1) return 0;
  const uint32_t spine = route[0] - shape.hosts - 1;
  const uint32_t core = route.size() == kSwitchesThroughCore ? route[1] - shape.leaves - 1 : 0;
  return 1 + spine + core * shape.spines;
}

}  // namespace tutti
