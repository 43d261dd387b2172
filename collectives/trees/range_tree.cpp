#include "collectives/trees/range_tree.hpp"

#include <algorithm>
#include <span>

namespace tutti {
namespace {

// The longer ranges come first, since siblings are served in order.
void branch(std::span<const uint32_t> range, uint32_t max_children,
            std::vector<uint32_t>& parents) {
  std::span<const uint32_t> rest = range.subspan(1);
  for (size_t left = max_children; !rest.empty(); --left) {
    const size_t length = (rest.size() + left - 1) / left;
    parents[rest.front()] = range.front();
    branch(rest.first(length), max_children, parents);
    rest = rest.subspan(length);
  }
}

}  // namespace

Tree range_tree(const std::vector<uint32_t>& cycle, uint32_t root, uint32_t max_children) {
  Tree tree{cycle, std::vector<uint32_t>(cycle.size(), root)};
  std::ranges::rotate(tree.order, std::ranges::find(tree.order, root));
  branch(tree.order, max_children, tree.parents);
  return tree;
}

}  // namespace tutti
