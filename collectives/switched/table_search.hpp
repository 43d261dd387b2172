#pragma once

#include "collectives/switched/fat_tree.hpp"

namespace tutti::switched {

// Looks for tables near `tables` under which no shift of the job loads a link beyond `capacity`.
// Changes them only if it returns true. The effort is bounded by a count, so results repeat.
bool search_tables(const FatTree& tree, const Job& job, uint32_t capacity, Tables& tables);

}  // namespace tutti::switched
