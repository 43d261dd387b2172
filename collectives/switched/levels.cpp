#include "collectives/switched/levels.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "collectives/input_error.hpp"
#include "collectives/switched/spanning_tree.hpp"

namespace tutti::switched {
namespace {

void check_connected(const Network& network) {
  if (network.switches().empty()) throw InputError("the network has no switch");
  const Node first = network.switches().front();
  const SpanningTree tree(network, first);
  for (Node node = 0; node < network.nodes(); ++node) {
    if (tree.holds(node)) continue;
    throw InputError("the network is in pieces: no cables lead from '" + network.name(first) +
                     "' to '" + network.name(node) + "'");
  }
}

std::set<Node> neighbours(const Network& network, Node at) {
  std::set<Node> found;
  for (const Port port : network.trunks(at)) found.insert(network.peer({at, port}).node);
  return found;
}

// A spine is cabled to several of the leaves. A core has them beneath several of its neighbours,
// and none beneath two.
bool is_above(const Network& network, Node at, const std::set<Node>& leaves) {
  size_t adjacent = 0;
  size_t pods = 0;
  bool shared = false;
  std::set<Node> beneath;
  for (const Node next : neighbours(network, at)) {
    adjacent += leaves.count(next);
    const size_t before = beneath.size();
    for (const Node further : neighbours(network, next)) {
      if (leaves.contains(further)) shared |= !beneath.insert(further).second;
    }
    pods += beneath.size() != before;
  }
  return adjacent > 1 || (pods > 1 && !shared);
}

// A switch with hosts is a leaf, unless it is above leaves that have more: a spine or a core may
// have a management node or two.
std::vector<Node> find_leaves(const Network& network) {
  std::vector<uint32_t> hosts(network.nodes());
  for (const Node host : network.hosts()) {
    if (!network.is_embedded(host)) ++hosts[network.switch_of(host)];
  }
  std::map<uint32_t, std::vector<Node>, std::greater<>> by_hosts;
  for (const Node at : network.switches()) {
    if (hosts[at] != 0) by_hosts[hosts[at]].push_back(at);
  }
  if (by_hosts.empty()) throw InputError("the network has no host");
  std::set<Node> leaves;
  for (auto& [count, equals] : by_hosts) {
    std::erase_if(equals, [&](Node at) { return is_above(network, at, leaves); });
    leaves.insert(equals.begin(), equals.end());
  }
  return {leaves.begin(), leaves.end()};
}

// True if some two leaves meet at `core` and at none of the spines below it.
bool joins_leaves(const Network& network, const std::vector<uint32_t>& levels, Node core) {
  std::set<Node> all;
  size_t most = 0;
  for (const Port down : network.trunks(core)) {
    const Node spine = network.peer({core, down}).node;
    if (levels[spine] != kSpineLevel) continue;
    std::set<Node> own;
    for (const Port port : network.trunks(spine)) {
      const Node leaf = network.peer({spine, port}).node;
      if (levels[leaf] == kLeafLevel) own.insert(leaf);
    }
    most = std::max(most, own.size());
    all.merge(own);
  }
  return all.size() > most;
}

}  // namespace

std::vector<uint32_t> find_levels(const Network& network) {
  check_connected(network);
  std::vector<uint32_t> levels(network.nodes(), kNoLevel);
  std::vector<Node> queue = find_leaves(network);
  for (const Node leaf : queue) levels[leaf] = kLeafLevel;
  for (size_t next = 0; next < queue.size(); ++next) {
    const Node at = queue[next];
    for (const Port port : network.trunks(at)) {
      const Node other = network.peer({at, port}).node;
      if (levels[other] == levels[at]) {
        throw InputError("the network is no fat tree: port " + std::to_string(port) + " of '" +
                         network.name(at) + "' is cabled to '" + network.name(other) +
                         "', and both are on level " + std::to_string(levels[at]));
      }
      if (levels[other] != kNoLevel) continue;
      levels[other] = levels[at] + 1;
      queue.push_back(other);
    }
  }
  for (const Node at : network.switches()) {
    if (levels[at] > kCoreLevel ||
        (levels[at] == kCoreLevel && !joins_leaves(network, levels, at))) {
      levels[at] = kNoLevel;
    }
  }
  return levels;
}

}  // namespace tutti::switched
