// Routes chosen afresh for each step, for senders that can name their own. They climb and then
// descend, so they cannot deadlock, even when steps overlap.
#pragma once

#include "collectives/switched/fat_tree.hpp"

namespace tutti::switched {

// Gives each message its route. The hosts must be on leaves. If each sends and receives at most one
// message and the tree has full bisection, the load is 1. Otherwise it aims at
// LoadBounds::of_step().
Step route_step(const FatTree& tree, Step step);

}  // namespace tutti::switched
