#include "collectives/trees/tree_planner.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "collectives/card_costs.hpp"
#include "collectives/trees/branching_tree.hpp"
#include "collectives/trees/chain.hpp"
#include "collectives/trees/range_tree.hpp"

namespace tutti {
namespace {

uint64_t path_cycles(uint32_t levels, uint32_t distance, uint64_t words) {
  const uint64_t frame = std::min<uint64_t>(words, card_costs::kFrameWords);
  return levels * card_costs::tree_level(frame) + distance;
}

}  // namespace

TreeShape TreePlanner::choose(CollectiveKind kind, uint32_t root, uint64_t words) {
  const uint64_t passes = kind == CollectiveKind::kAllreduce ? 2 : 1;
  return std::ranges::min(kTreeShapes, {}, [&](TreeShape shape) {
    const Summary& tree = summary(shape, kind, root);
    // In an allreduce, a card between the root and the tips also streams to and from its parent.
    const uint32_t streams = tree.most_children + (passes == 2 && tree.levels > 1 ? 1 : 0);
    return passes * path_cycles(tree.levels, tree.distance, words) +
           (grid_.is_switched() ? card_costs::stream_through_one_port(words, streams)
                                : card_costs::stream(words, tree.most_children));
  });
}

const TreePlace& TreePlanner::place(TreeShape shape, CollectiveKind kind, uint32_t root) {
  return summary(shape, kind, root).place;
}

const TreePlanner::Summary& TreePlanner::summary(TreeShape shape, CollectiveKind kind,
                                                 uint32_t root) {
  if (cycle_.empty()) {
    cycle_ = member_cycle(grid_);
    centre_ = grid_.is_switched() ? cycle_.front() : grid_.centre();
  }
  const bool is_chain = shape == TreeShape::kChain;
  if (kind == CollectiveKind::kAllreduce) root = is_chain ? cycle_.front() : centre_;
  if (root >= grid_.size()) throw std::invalid_argument("no member " + std::to_string(root));

  auto& known = summaries_by_shape_and_root_;
  if (const auto found = known.find({shape, root}); found != known.end()) return found->second;
  const uint32_t max_children = shape == TreeShape::kBinary ? 2 : kMaxTreeChildren;
  if (is_chain) return known[{shape, root}] = summarise(shape, chain_from(cycle_, root));
  const Tree tree = grid_.is_switched() ? range_tree(cycle_, root, max_children)
                                        : branching_tree(grid_, root, max_children);
  return known[{shape, root}] = summarise(shape, tree);
}

TreePlanner::Summary TreePlanner::summarise(TreeShape shape, const Tree& tree) const {
  struct Seen {
    uint32_t children = 0;
    uint32_t levels = 0;
    uint32_t distance = 0;
  };
  std::vector<Seen> seen(grid_.size());
  Summary result;
  result.place.shape = shape;
  for (const uint32_t member : tree.order) {
    const uint32_t parent = tree.parents[member];
    if (parent == member) continue;
    if (parent == member_) result.place.children.push_back(member);
    if (member == member_) {
      result.place.parent = parent;
      result.place.index_at_parent = seen[parent].children;
    }
    result.most_children = std::max(result.most_children, ++seen[parent].children);
    Seen& path = seen[member];
    path.levels = seen[parent].levels + 1;
    path.distance = seen[parent].distance + grid_.distance(parent, member);
    if (path_cycles(path.levels, path.distance, card_costs::kFrameWords) >
        path_cycles(result.levels, result.distance, card_costs::kFrameWords)) {
      result.levels = path.levels;
      result.distance = path.distance;
    }
  }
  return result;
}

}  // namespace tutti
