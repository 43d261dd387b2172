// A network recognised as a fat tree of up to three levels: leaves, spines and cores. Cables may be
// parallel or missing, and leaves oversubscribed.
#pragma once

#include <span>

#include "collectives/switched/levels.hpp"
#include "collectives/switched/network.hpp"

namespace tutti::switched {

class FatTree {
 public:
  // Throws InputError, with the switches' names, if the network is no fat tree.
  explicit FatTree(Network network);

  const Network& network() const { return network_; }
  uint32_t height() const { return height_; }
  uint32_t level(Node node) const { return levels_[node]; }
  const std::vector<Node>& leaves() const { return leaves_; }
  // The same for all leaves and spines that are joined without a core.
  Node pod(Node at) const { return pods_[at]; }

  // The ports of switch `at` that start a shortest path to switch `target` which climbs, then only
  // descends. None if there is no such path, as between two spines, or if they are the same switch.
  std::span<const Port> ways(Node at, Node target) const;

  // A switch's upward ports by colour, with kNoPort for a missing cable. Two switches that take the
  // same colour arrive at the same switch, or at two that are joined further up.
  const std::vector<Port>& uplinks(Node at) const { return uplinks_[at]; }

  // The hosts pod by pod and leaf by leaf, and otherwise as they first appear.
  Job tree_order(const Job& job) const;
  // Every host of the network, by pod, leaf and port.
  Job physical_order() const;

  // As the free check_job(), and every host must be on a leaf.
  void check_job(const Job& job) const;

 private:
  std::vector<Node> components(uint32_t lowest, uint32_t highest) const;
  void find_ways(Node target, const std::vector<std::vector<Port>>& trunks);
  void colour_uplinks(uint32_t from_level);

  Network network_;
  std::vector<uint32_t> levels_;
  uint32_t height_ = 0;
  std::vector<Node> leaves_;
  std::vector<Node> pods_;
  std::vector<Port> ways_;
  std::vector<uint32_t> way_starts_{0};  // by target, then by switch
  std::vector<std::vector<Port>> uplinks_;
};

}  // namespace tutti::switched
