// A chain along a Hamiltonian cycle of the members' grid.
//
// Suits long vectors: each card folds once, and on a whole ring or torus of any size each link is
// one cable that carries the vector once each way. Other groups follow the same cycle and skip the
// cards that are no members.
#pragma once

#include <cstdint>
#include <vector>

#include "collectives/member_grid.hpp"
#include "collectives/trees/tree.hpp"

namespace tutti {

// The members in the cycle's order. Its longest step is the one from the last back to the first,
// which a chain from the first does not take.
std::vector<uint32_t> member_cycle(const MemberGrid& grid);

Tree chain_from(const std::vector<uint32_t>& cycle, uint32_t root);

}  // namespace tutti
