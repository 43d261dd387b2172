// Chooses the tree for a long message, from what is equal on every member, and finds one member's
// place in it. A tree is built when first needed; only that place and the tree's cost are kept.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "collectives/collective_kind.hpp"
#include "collectives/member_grid.hpp"
#include "collectives/tree_shape.hpp"
#include "collectives/trees/tree.hpp"

namespace tutti {

constexpr uint32_t kMaxTreeChildren = 4;

struct TreePlace {
  TreeShape shape = TreeShape::kChain;
  std::optional<uint32_t> parent;  // None at the root.
  uint32_t index_at_parent = 0;    // Among the parent's children, from 0.
  std::vector<uint32_t> children;
};

class TreePlanner {
 public:
  TreePlanner(MemberGrid grid, uint32_t member) : grid_(std::move(grid)), member_(member) {}

  // The shape that should finish first. An allreduce ignores `root`, here and below.
  TreeShape choose(CollectiveKind kind, uint32_t root, uint64_t words);
  // Valid as long as the planner is.
  const TreePlace& place(TreeShape shape, CollectiveKind kind, uint32_t root);

 private:
  struct Summary {
    TreePlace place;
    uint32_t most_children = 0;
    // Of the slowest path from the root.
    uint32_t levels = 0;
    uint32_t distance = 0;
  };

  const Summary& summary(TreeShape shape, CollectiveKind kind, uint32_t root);
  Summary summarise(TreeShape shape, const Tree& tree) const;

  MemberGrid grid_;
  uint32_t member_;
  std::vector<uint32_t> cycle_;
  uint32_t centre_ = 0;
  std::map<std::pair<TreeShape, uint32_t>, Summary> summaries_by_shape_and_root_;
};

}  // namespace tutti
