#pragma once

#include "collectives/switched/fat_tree.hpp"

namespace tutti::switched {

// A load that no routing can stay under: the messages that leave or enter a leaf or a pod, divided
// by its cables upward.
struct LoadBound {
  uint32_t load = 0;
  // Where it is above 1: the leaf, or a leaf of the pod, and the two counts.
  Node leaf = kNoNode;
  bool whole_pod = false;
  uint32_t messages = 0;
  uint32_t cables = 0;
};

// Keeps a reference to the tree.
class LoadBounds {
 public:
  explicit LoadBounds(const FatTree& tree);

  LoadBound of_step(const Step& step) const;
  // The greatest over all shifts.
  LoadBound of_shifts(const Job& job) const;

 private:
  const FatTree& tree_;
  std::vector<uint32_t> leaf_cables_;
  std::vector<uint32_t> pod_cables_;
};

}  // namespace tutti::switched
