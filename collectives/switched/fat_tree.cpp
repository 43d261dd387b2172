#include "collectives/switched/fat_tree.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "collectives/input_error.hpp"

namespace tutti::switched {

FatTree::FatTree(Network network)
    : network_(std::move(network)),
      levels_(find_levels(network_)),
      height_(std::ranges::max(levels_)),
      pods_(components(kLeafLevel, kSpineLevel)),
      uplinks_(network_.nodes()) {
  std::vector<std::vector<Port>> trunks(network_.nodes());
  for (const Node at : network_.switches()) {
    trunks[at] = network_.trunks(at);
    if (level(at) == kLeafLevel) leaves_.push_back(at);
  }
  for (const Node target : network_.switches()) find_ways(target, trunks);
  for (const Node one : leaves_) {
    for (const Node other : leaves_) {
      if (one == other || !ways(one, other).empty()) continue;
      throw InputError(
          "the network is no fat tree of up to three levels: no switch is above both '" +
          network_.name(one) + "' and '" + network_.name(other) + "'");
    }
  }
  colour_uplinks(kLeafLevel);
  colour_uplinks(kSpineLevel);
}

// For each switch within the levels, the first of those that it is joined to within them.
std::vector<Node> FatTree::components(uint32_t lowest, uint32_t highest) const {
  std::vector<Node> firsts(network_.nodes(), kNoNode);
  for (const Node first : network_.switches()) {
    for (std::vector<Node> pending{first}; !pending.empty();) {
      const Node at = pending.back();
      pending.pop_back();
      if (level(at) < lowest || level(at) > highest || firsts[at] != kNoNode) continue;
      firsts[at] = first;
      for (const Port port : network_.trunks(at)) pending.push_back(network_.peer({at, port}).node);
    }
  }
  return firsts;
}

void FatTree::find_ways(Node target, const std::vector<std::vector<Port>>& trunks) {
  constexpr uint32_t kFar = 100;
  std::vector<uint32_t> hops(network_.nodes(), kFar);
  std::vector<bool> descends(network_.nodes());
  const auto for_each_hop = [&](Node at, const auto& visit) {
    for (const Port port : trunks[at]) {
      const Node next = network_.peer({at, port}).node;
      if (level(at) != kNoLevel && (level(next) > level(at) || descends[next])) visit(port, next);
    }
  };
  const auto relax = [&](uint32_t on_level) {
    for (const Node at : network_.switches()) {
      if (level(at) != on_level) continue;
      for_each_hop(at, [&](Port, Node next) { hops[at] = std::min(hops[at], hops[next] + 1); });
      descends[at] = hops[at] + level(target) == on_level;
    }
  };
  if (level(target) != kNoLevel) {
    hops[target] = 0;
    descends[target] = true;
    for (uint32_t above = level(target) + 1; above <= height_; ++above) relax(above);
    for (uint32_t below = height_ - 1; below >= kLeafLevel; --below) relax(below);
  }
  for (const Node at : network_.switches()) {
    for_each_hop(at, [&](Port port, Node next) {
      if (hops[next] + 1 == hops[at]) ways_.push_back(port);
    });
    way_starts_.push_back(static_cast<uint32_t>(ways_.size()));
  }
}

std::span<const Port> FatTree::ways(Node at, Node target) const {
  const size_t pair = network_.index(target) * network_.switches().size() + network_.index(at);
  return {ways_.data() + way_starts_[pair], ways_.data() + way_starts_[pair + 1]};
}

// What lies above a level falls into planes. A colour is a plane and the number of a cable into it.
void FatTree::colour_uplinks(uint32_t from_level) {
  using Colour = std::pair<uint32_t, Node>;
  const std::vector<Node> groups = components(from_level, kCoreLevel);
  const std::vector<Node> planes = components(from_level + 1, kCoreLevel);
  std::map<Node, std::set<Colour>> palettes;
  std::map<Node, std::map<Colour, Port>> ports;
  for (const Node at : network_.switches()) {
    if (level(at) != from_level) continue;
    std::set<std::pair<Node, Port>> cables;
    for (const Port port : network_.trunks(at))
      cables.emplace(network_.peer({at, port}).node, port);
    std::map<Node, uint32_t> counts;
    for (const auto& [other, port] : cables) {
      if (planes[other] == kNoNode) continue;
      const Colour colour{counts[planes[other]]++, planes[other]};
      palettes[groups[at]].insert(colour);
      ports[at][colour] = port;
    }
  }
  for (const auto& [at, own] : ports) {
    for (const Colour& colour : palettes[groups[at]]) {
      uplinks_[at].push_back(own.contains(colour) ? own.at(colour) : kNoPort);
    }
  }
}

Job FatTree::tree_order(const Job& job) const {
  std::vector<size_t> first_of_pod(network_.nodes());
  std::vector<size_t> first_of_leaf(network_.nodes());
  std::vector<size_t> ranks(network_.nodes());
  for (size_t rank = job.size(); rank-- > 0;) {
    const Node leaf = network_.switch_of(job[rank]);
    first_of_pod[pod(leaf)] = first_of_leaf[leaf] = ranks[job[rank]] = rank;
  }
  Job ordered = job;
  std::ranges::sort(ordered, {}, [&](Node host) {
    const Node leaf = network_.switch_of(host);
    return std::tuple(first_of_pod[pod(leaf)], first_of_leaf[leaf], ranks[host]);
  });
  return ordered;
}

Job FatTree::physical_order() const {
  Job ordered = network_.hosts();
  std::ranges::sort(ordered, {}, [&](Node host) {
    const Plug place = network_.peer({host, kHostPort});
    return std::tuple(level(place.node) != kLeafLevel || network_.is_embedded(host),
                      pod(place.node), place.node, place.port);
  });
  return ordered;
}

void FatTree::check_job(const Job& job) const {
  switched::check_job(network_, job);
  for (const Node host : job) {
    const Node at = network_.switch_of(host);
    if (level(at) == kLeafLevel) continue;
    throw InputError("host '" + network_.name(host) + "' is on '" + network_.name(at) +
                     "', which is not a leaf; a job's hosts must be on leaves");
  }
}

}  // namespace tutti::switched
