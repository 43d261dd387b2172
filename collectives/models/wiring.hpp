// What a cost model knows of a network: how far apart ranks are, and what their messages share.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tutti::models {

// Rank n is on node n. Unlike a Topology, it may have any number of nodes.
class Wiring {
 public:
  // Messages go along x and then y, the shorter way round, as on the cards. A ring has one row.
  static Wiring torus(uint32_t width, uint32_t height) { return {Kind::kTorus, width, height}; }
  // Two levels of switches, filled leaf by leaf. A leaf's cables to the spines count as one link.
  static Wiring tree(uint32_t nodes, uint32_t hosts_on_a_leaf, uint32_t spines) {
    Wiring wiring(Kind::kTree, hosts_on_a_leaf, (nodes - 1) / hosts_on_a_leaf + 1, spines);
    wiring.nodes_ = nodes;
    return wiring;
  }
  // All messages share one medium, such as a host's memory.
  static Wiring medium(uint32_t nodes) { return {Kind::kMedium, nodes, 1}; }

  uint32_t nodes() const { return nodes_; }
  std::string name() const;
  // One of the same kind with that many nodes, and as square as they allow. A medium does not grow,
  // so it becomes a network in which nothing is shared.
  Wiring resized(uint32_t nodes) const;
  // One of the same proportions, with about a quarter of the nodes.
  Wiring quartered() const;

  // Neighbours are one apart.
  uint32_t distance(uint32_t from, uint32_t to) const;
  uint32_t farthest_from_first() const;

  uint32_t link_count() const;
  // How many cables' worth each link carries.
  uint32_t link_width() const { return link_width_; }
  // Replaces `links` by those on the way.
  void route(uint32_t from, uint32_t to, std::vector<uint32_t>& links) const;

 private:
  enum class Kind : uint8_t { kTorus, kTree, kMedium, kUnshared };

  Wiring(Kind kind, uint32_t width, uint32_t height, uint32_t link_width = 1)
      : kind_(kind),
        width_(width),
        height_(height),
        link_width_(link_width),
        nodes_(width * height) {}

  Kind kind_;
  uint32_t width_;  // Of a tree: the hosts on a leaf.
  uint32_t height_;
  uint32_t link_width_;
  uint32_t nodes_;
};

}  // namespace tutti::models
