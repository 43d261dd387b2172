// The switches' tables. Each card has several addresses, as with InfiniBand's LMC: alias 0 follows
// the routing's tables, and alias n climbs towards top switch n - 1.
#pragma once

#include <cstdint>

#include "collectives/fat_trees/switched_fabric.hpp"
#include "collectives/switched/fat_tree.hpp"

namespace tutti {

// Keeps a reference to the fabric.
class Forwarding {
 public:
  explicit Forwarding(const SwitchedFabric& fabric);

  const switched::Network& network() const { return tree_.network(); }
  // The port by which a packet for this card and alias leaves a switch.
  switched::Port port(switched::Node at, uint32_t card, uint32_t alias) const;

 private:
  const SwitchedFabric& fabric_;
  switched::FatTree tree_;
  switched::Tables tables_;
};

// The alias that takes a message along its route.
uint32_t alias_of(const switched::FatTreeShape& shape, const switched::Message& message);

}  // namespace tutti
