// A tree for cards behind switches, where every member is about as near as any other. The members
// after a parent in the cycle are cut into equal ranges, and the first of each is a child.
//
// Suits short and medium vectors. Its depth is the least that the number of children allows, and
// its lower levels stay within a leaf.
#pragma once

#include <cstdint>
#include <vector>

#include "collectives/trees/tree.hpp"

namespace tutti {

Tree range_tree(const std::vector<uint32_t>& cycle, uint32_t root, uint32_t max_children);

}  // namespace tutti
