// A path that descends and then climbs could close a circle of waiting links. All such paths follow
// one spanning tree, rooted at a leaf. If every top switch is above that leaf, they and the
// ordinary paths all go first towards the root and then away from it, which leaves no circle.
// Missing cables can spoil that argument, so the analyser has the last word.
#include "collectives/switched/complete_tables.hpp"

#include <algorithm>
#include <utility>

#include "collectives/input_error.hpp"
#include "collectives/switched/analyser.hpp"
#include "collectives/switched/coloured_tables.hpp"
#include "collectives/switched/spanning_tree.hpp"

namespace tutti::switched {
namespace {

constexpr size_t kRootsToTry = 16;

// The leaves that reach the most switches come first.
std::vector<Node> best_roots(const FatTree& tree) {
  std::vector<size_t> unreached(tree.network().nodes());
  for (const Node leaf : tree.leaves()) {
    for (const Node at : tree.network().switches()) unreached[leaf] += tree.ways(leaf, at).empty();
  }
  std::vector<Node> roots = tree.leaves();
  std::ranges::sort(roots, {}, [&](Node leaf) { return std::pair(unreached[leaf], leaf); });
  roots.resize(std::min(roots.size(), kRootsToTry));
  return roots;
}

Tables complete_from(const FatTree& tree, Node root, Tables tables) {
  const Network& network = tree.network();
  const SpanningTree spanning(network, root);
  for (const Node at : network.switches()) {
    tables.set(at, at, kOwnPort);
    for (Node destination = 0; destination < network.nodes(); ++destination) {
      if (tables.port(at, destination) != kNoPort) continue;
      const std::span<const Port> ways =
          network.is_switch(destination) ? tree.ways(at, destination) : std::span<const Port>();
      tables.set(at, destination, ways.empty() ? spanning.toward(at, destination) : ways.front());
    }
  }
  return tables;
}

}  // namespace

Tables complete_tables(const FatTree& tree, const Tables& host_entries) {
  std::optional<std::string> fault;
  for (const Node root : best_roots(tree)) {
    Tables tables = complete_from(tree, root, host_entries);
    fault = find_table_fault(tree.network(), tables);
    if (!fault) return tables;
  }
  throw InputError("the network is too far from a fat tree for complete and safe tables: " +
                   *fault);
}

Tables physical_tables(const FatTree& tree) {
  Tables tables(tree.network());
  colour_job(tree, tree.physical_order(), Colouring::kModulo, tables);
  return complete_tables(tree, tables);
}

}  // namespace tutti::switched
