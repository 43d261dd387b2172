// A tree that grows outwards along rows and columns, in order of arrival: Dijkstra's algorithm with
// a limit on each member's children.
//
// Suits short and medium vectors. On a whole fabric, four children give a depth of exactly the
// diameter, and two a few levels more. A member that no neighbour has room for, or that has none,
// joins whichever member can reach it first.
#pragma once

#include <cstdint>

#include "collectives/member_grid.hpp"
#include "collectives/trees/tree.hpp"

namespace tutti {

Tree branching_tree(const MemberGrid& grid, uint32_t root, uint32_t max_children);

}  // namespace tutti
