// Contention-free routines for any tree of switches, in the manner of Faraj and Yuan. Where the
// network has more cables than a tree, they use one spanning tree of it. Both throw InputError if
// the job's hosts are not all joined.
#pragma once

#include "collectives/switched/network.hpp"

namespace tutti::switched {

// Each host sends to the next in depth-first order. The messages are in that order.
Step tree_ring(const Network& network, const Job& job);

// An all-to-all in the fewest phases that the tree allows: the greatest product, over its cables,
// of the numbers of hosts on the two sides.
std::vector<Step> tree_exchange(const Network& network, const Job& job);

}  // namespace tutti::switched
