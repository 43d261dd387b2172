#include "collectives/irregular/paths.hpp"

#include <algorithm>

#include "collectives/card_costs.hpp"
#include "collectives/fat_trees/switched_fabric.hpp"

namespace tutti::irregular {
namespace {

// As the router goes: the shorter way, and half way round upward from the even places.
void walk(uint32_t own, uint32_t goal, uint32_t side, const auto& leave) {
  const bool upward = (goal + side - own) % side <= (side - own % 2) / 2;
  while (own != goal) {
    leave(own, upward ? 0 : 1);
    own = upward ? (own + 1 == side ? 0 : own + 1) : (own == 0 ? side : own) - 1;
  }
}

void find_on_torus(const Topology& torus, uint32_t from, uint32_t to, Routes& routes) {
  routes.count = 1;
  routes.links.clear();
  const Coordinates start = torus.coordinates(from);
  const Coordinates goal = torus.coordinates(to);
  walk(start.x, goal.x, torus.width(), [&](uint32_t x, uint32_t way) {
    routes.links.push_back(torus.node_at({x, start.y}) * Topology::kPorts + way);
  });
  walk(start.y, goal.y, torus.height(), [&](uint32_t y, uint32_t way) {
    routes.links.push_back(torus.node_at({goal.x, y}) * Topology::kPorts + 2 + way);
  });
  routes.length = static_cast<uint32_t>(routes.links.size());
}

// Path n climbs to top switch n. Each leaf has a link up to each spine and one down, and likewise
// each pod to each core.
void find_on_tree(const SwitchedFabric& tree, uint32_t from, uint32_t to, Routes& routes) {
  const uint32_t spines = tree.shape().spines;
  const uint32_t leaves[] = {tree.leaf_of(from), tree.leaf_of(to)};
  const uint32_t pods[] = {tree.pod_of(from), tree.pod_of(to)};
  const uint32_t first_of_pods = 2 * tree.shape().pods * tree.shape().leaves * spines;
  routes.length = leaves[0] == leaves[1] ? 0 : pods[0] == pods[1] ? 2 : 4;
  routes.count = routes.length == 0 ? 1 : routes.length == 2 ? spines : tree.paths();
  routes.links.resize(size_t{routes.count} * routes.length);
  auto link = routes.links.begin();
  for (uint32_t path = 0; link != routes.links.end(); ++path) {
    for (const uint32_t down : {0, 1}) {
      *link++ = (2 * leaves[down] + down) * spines + path % spines;
      if (routes.length == 4)
        *link++ = first_of_pods + (2 * pods[down] + down) * routes.count + path;
    }
  }
}

}  // namespace

uint32_t Paths::links() const {
  const SwitchedFabric* const tree = topology_.switched();
  if (tree == nullptr) return topology_.node_count() * Topology::kPorts;
  return 2 * tree->shape().pods * (tree->shape().leaves * tree->shape().spines + tree->paths());
}

void Paths::find(Pair pair, Routes& routes) const {
  if (const SwitchedFabric* tree = topology_.switched()) {
    return find_on_tree(*tree, nodes_[pair.from], nodes_[pair.to], routes);
  }
  find_on_torus(topology_, nodes_[pair.from], nodes_[pair.to], routes);
}

uint32_t Paths::cycles_between(Pair pair) const {
  const uint32_t from = nodes_[pair.from];
  const uint32_t to = nodes_[pair.to];
  return card_costs::kHop * topology_.distance(from, to) +
         card_costs::kSwitch * topology_.switches_between(from, to);
}

uint64_t Paths::busiest_link(const Matrix& matrix) const {
  std::vector<uint64_t> loads(links() + 1);
  Routes routes;
  for (uint32_t from = 0; from < matrix.members(); ++from) {
    for (uint32_t to = 0; to < matrix.members(); ++to) {
      if (matrix.at(from, to) == 0) continue;
      find({from, to}, routes);
      const uint64_t share = matrix.at(from, to) / routes.count;
      for (const uint32_t link : routes.links) loads[link] += share;
    }
  }
  return std::ranges::max(loads);
}

void Paths::assign(Stage& stage) const {
  std::vector<uint64_t> free_from(links());
  Routes routes;
  for (Piece& piece : stage) {
    find(piece.leg, routes);
    uint64_t soonest = UINT64_MAX;
    for (uint32_t path = 0; path < routes.count; ++path) {
      uint64_t free = piece.start;
      for (const uint32_t link : routes.links_of(path)) free = std::max(free, free_from[link]);
      if (free < soonest) piece.path = path;
      soonest = std::min(soonest, free);
    }
    for (const uint32_t link : routes.links_of(piece.path)) {
      free_from[link] = std::max(free_from[link], piece.start) + piece.size;
    }
  }
}

}  // namespace tutti::irregular
