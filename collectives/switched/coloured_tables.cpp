#include "collectives/switched/coloured_tables.hpp"

#include <algorithm>
#include <array>

namespace tutti::switched {
namespace {

// A host's colours at the leaves and at the spines.
using Colours = std::array<size_t, 2>;

size_t colour_of(size_t place, size_t row, size_t colours, Colouring colouring) {
  if (colours == 0) return 0;
  if (colouring == Colouring::kModulo) return place % colours;
  const size_t blocks = (row + colours - 1) / colours;
  const size_t block = place * blocks / row;
  return place - (block * row + blocks - 1) / blocks;
}

Port uplink_of(const FatTree& tree, Node at, const Colours& colours) {
  const std::vector<Port>& uplinks = tree.uplinks(at);
  return uplinks.empty() ? kNoPort : uplinks[colours[tree.level(at) - kLeafLevel] % uplinks.size()];
}

void route_host(const FatTree& tree, Node host, const Colours& colours, Tables& tables) {
  const Network& network = tree.network();
  const Plug home = network.peer({host, kHostPort});
  for (const Node at : network.switches()) {
    const std::span<const Port> ways = tree.ways(at, home.node);
    if (ways.empty()) continue;
    const Port wanted = uplink_of(tree, at, colours);
    const bool usable = std::ranges::find(ways, wanted) != ways.end();
    tables.set(at, host, usable ? wanted : ways[(colours[0] + colours[1] + host) % ways.size()]);
  }
  // The way down is the host's own way up, which settles the choice among parallel cables.
  for (Plug end = home; end.node != kNoNode;) {
    tables.set(end.node, host, end.port);
    end = network.peer({end.node, uplink_of(tree, end.node, colours)});
  }
}

// The colours that the spines in the plane of `leaf_colour` have.
size_t spine_colours(const FatTree& tree, size_t leaf_colour) {
  size_t most = 0;
  for (const Node leaf : tree.leaves()) {
    const Node spine = tree.network().peer({leaf, uplink_of(tree, leaf, {leaf_colour, 0})}).node;
    if (spine != kNoNode) most = std::max(most, tree.uplinks(spine).size());
  }
  return most;
}

}  // namespace

void colour_job(const FatTree& tree, const Job& job, Colouring colouring, Tables& tables) {
  const size_t colours = tree.uplinks(tree.leaves().front()).size();
  std::vector<Job> rows(std::max<size_t>(colours, 1));
  for (size_t rank = 0; rank < job.size(); ++rank) {
    rows[colour_of(rank, job.size(), colours, colouring)].push_back(job[rank]);
  }
  for (size_t colour = 0; colour < rows.size(); ++colour) {
    const Job& row = rows[colour];
    const size_t upper = spine_colours(tree, colour);
    for (size_t place = 0; place < row.size(); ++place) {
      route_host(tree, row[place], {colour, colour_of(place, row.size(), upper, colouring)},
                 tables);
    }
  }
}

}  // namespace tutti::switched
