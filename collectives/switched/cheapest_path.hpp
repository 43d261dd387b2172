// The search that both routers use to move messages off a crowded link.
#pragma once

#include <array>
#include <random>

#include "collectives/switched/fat_tree.hpp"

namespace tutti::switched {

// The exits from one leaf to another: at most up to a core and down again.
struct Path {
  std::array<Plug, 2 * (kCoreLevel - kLeafLevel)> exits;
  size_t length = 0;

  const Plug* begin() const { return exits.data(); }
  const Plug* end() const { return exits.data() + length; }
};

// Its raw output is the same with every standard library, so results are too.
using Random = std::minstd_rand;

// The shortest path with the least sum of cost(exit). Ties fall at random. A switch for which
// forced(at) is not kNoPort must use that port.
Path cheapest_path(const FatTree& tree, Node from, Node to, Random& random, const auto& cost,
                   const auto& forced) {
  Path best;
  Path path;
  uint64_t best_cost = std::numeric_limits<uint64_t>::max();
  const auto extend = [&](const auto& self, Node at, uint64_t so_far) -> void {
    if (at == to) {
      best = path;
      best_cost = so_far;
      return;
    }
    const Port only = forced(at);
    const std::span<const Port> ways = only == kNoPort ? tree.ways(at, to) : std::span(&only, 1);
    size_t way = ways.size() == 1 ? 0 : random() % ways.size();
    for (size_t tried = 0; tried < ways.size() && so_far < best_cost; ++tried) {
      const Plug exit{at, ways[way]};
      if (++way == ways.size()) way = 0;
      const uint64_t total = so_far + cost(exit);
      if (total >= best_cost) continue;
      path.exits[path.length++] = exit;
      self(self, tree.network().peer(exit).node, total);
      --path.length;
    }
  };
  extend(extend, from, 0);
  return best;
}

}  // namespace tutti::switched
