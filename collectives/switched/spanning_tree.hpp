// A breadth-first tree over a network's switches, with the hosts at its tips.
#pragma once

#include "collectives/switched/network.hpp"

namespace tutti::switched {

// Keeps a reference to the network.
class SpanningTree {
 public:
  SpanningTree(const Network& network, Node root);

  bool holds(Node node) const { return depths_[node] != kOutside; }
  const std::vector<Node>& children(Node node) const { return children_[node]; }
  // The port by which the tree's path leaves `at` for another node.
  Port toward(Node at, Node destination) const;
  Message message(Node source, Node destination) const;

 private:
  static constexpr uint32_t kOutside = std::numeric_limits<uint32_t>::max();

  const Network& network_;
  std::vector<uint32_t> depths_;
  std::vector<Port> to_parent_;
  std::vector<std::vector<Node>> children_;
};

}  // namespace tutti::switched
