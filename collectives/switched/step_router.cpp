// The messages are the edges of a bipartite graph between sending and receiving leaves, and an
// edge's colour is its uplink at both ends. What remains is the same problem between spines.
// Missing cables can leave a message without a colour; a short search then finds it a place.
#include "collectives/switched/step_router.hpp"

#include <algorithm>

#include "collectives/switched/cheapest_path.hpp"
#include "collectives/switched/edge_colouring.hpp"
#include "collectives/switched/load_bound.hpp"

namespace tutti::switched {
namespace {

constexpr uint32_t kRepairRounds = 200;

// A message's path, grown from both ends until they meet.
struct Climb {
  Node from;
  Node to;
  Path up;
  Path down;  // last exit first
};

// Each uplink is `capacity` colours.
void climb_level(const FatTree& tree, uint32_t level, uint32_t capacity,
                 std::vector<Climb>& climbs) {
  const Network& network = tree.network();
  const auto sender = [&](Node at) { return 2 * network.index(at); };
  const auto receiver = [&](Node at) { return 2 * network.index(at) + 1; };
  const auto port_of = [&](Node at, uint32_t colour) {
    const std::vector<Port>& uplinks = tree.uplinks(at);
    return colour / capacity < uplinks.size() ? uplinks[colour / capacity] : kNoPort;
  };
  uint32_t colours = 0;
  for (const Node at : network.switches()) {
    if (tree.level(at) != level) continue;
    colours = std::max(colours, capacity * static_cast<uint32_t>(tree.uplinks(at).size()));
  }
  EdgeColouring colouring(2 * static_cast<uint32_t>(network.switches().size()), colours);
  for (const Node at : network.switches()) {
    for (uint32_t colour = 0; colour < colours && tree.level(at) == level; ++colour) {
      if (port_of(at, colour) != kNoPort) continue;
      colouring.bar(sender(at), colour);
      colouring.bar(receiver(at), colour);
    }
  }

  std::vector<Climb*> edges;
  for (Climb& climb : climbs) {
    if (climb.from == climb.to || tree.level(climb.from) != level) continue;
    edges.push_back(&climb);
    colouring.add_edge(sender(climb.from), receiver(climb.to));
  }
  for (uint32_t edge = 0; edge < edges.size(); ++edge) {
    const uint32_t colour = colouring.colour(edge);
    if (colour == EdgeColouring::kNone) continue;
    Climb& climb = *edges[edge];
    const Plug up{climb.from, port_of(climb.from, colour)};
    const Plug down = network.peer({climb.to, port_of(climb.to, colour)});
    climb.up.exits[climb.up.length++] = up;
    climb.down.exits[climb.down.length++] = down;
    climb.from = network.peer(up).node;
    climb.to = down.node;
  }
}

// A message that could not be coloured has an empty path.
std::vector<Path> coloured_paths(const FatTree& tree, const Step& step, uint32_t capacity) {
  const Network& network = tree.network();
  std::vector<Climb> climbs;
  for (const Message& one : step) {
    climbs.push_back({network.switch_of(one.source), network.switch_of(one.destination), {}, {}});
  }
  for (uint32_t level = kLeafLevel; level < tree.height(); ++level) {
    climb_level(tree, level, capacity, climbs);
  }
  std::vector<Path> paths;
  for (Climb& climb : climbs) {
    Path& path = paths.emplace_back(climb.from == climb.to ? climb.up : Path{});
    while (climb.from == climb.to && climb.down.length > 0) {
      path.exits[path.length++] = climb.down.exits[--climb.down.length];
    }
  }
  return paths;
}

// Each round moves the messages that have no path or an overloaded one, and makes such links
// dearer.
std::vector<Path> repaired(const FatTree& tree, const Step& step, uint32_t capacity,
                           std::vector<Path> paths) {
  const Network& network = tree.network();
  std::vector<uint32_t> loads(network.links());
  std::vector<uint32_t> prices(network.links(), 1);
  const auto count = [&](const Path& path, int change) {
    for (const Plug exit : path) loads[network.link(exit)] += change;
  };
  const auto cost = [&](Plug exit) {
    const uint32_t link = network.link(exit);
    return loads[link] < capacity ? 0 : uint64_t{prices[link]} * (loads[link] + 1 - capacity);
  };
  for (const Path& path : paths) count(path, +1);

  Random random;
  std::vector<Path> best;
  uint32_t best_load = std::numeric_limits<uint32_t>::max();
  for (uint32_t round = 0; round < kRepairRounds && best_load > capacity; ++round) {
    for (size_t index = 0; index < step.size(); ++index) {
      Path& path = paths[index];
      bool stays = path.length != 0;
      for (const Plug exit : path) {
        if (loads[network.link(exit)] <= capacity) continue;
        ++prices[network.link(exit)];
        stays = false;
      }
      if (stays) continue;
      count(path, -1);
      path = cheapest_path(tree, network.switch_of(step[index].source),
                           network.switch_of(step[index].destination), random, cost,
                           [](Node) { return kNoPort; });
      count(path, +1);
    }
    if (const uint32_t load = std::ranges::max(loads); load < best_load) {
      best_load = load;
      best = paths;
    }
  }
  return best;
}

}  // namespace

Step route_step(const FatTree& tree, Step step) {
  if (step.empty()) return step;
  const uint32_t capacity = LoadBounds(tree).of_step(step).load;
  const std::vector<Path> paths =
      repaired(tree, step, capacity, coloured_paths(tree, step, capacity));
  for (size_t index = 0; index < step.size(); ++index) {
    std::vector<Port>& route = step[index].route;
    route.clear();
    route.reserve(paths[index].length + 1);
    for (const Plug exit : paths[index]) route.push_back(exit.port);
    route.push_back(tree.network().peer({step[index].destination, kHostPort}).port);
  }
  return step;
}

}  // namespace tutti::switched
