#pragma once

#include <cstdint>
#include <vector>

namespace tutti {

// A spanning tree of a group's members.
struct Tree {
  // The root first, and every other member after its parent. Siblings are served in this order.
  std::vector<uint32_t> order;
  // By member. The root is its own parent.
  std::vector<uint32_t> parents;
};

}  // namespace tutti
