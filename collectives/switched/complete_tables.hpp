#pragma once

#include "collectives/switched/fat_tree.hpp"

namespace tutti::switched {

// Fills in the entries for switches, and those that have no path up and then down, such as from
// spine to spine. Throws InputError if so many cables are missing that every completion it tries
// could deadlock.
Tables complete_tables(const FatTree& tree, const Tables& host_entries);

// Routing by physical address, as in Zahavi's D-mod-K: complete tables that ignore the job.
Tables physical_tables(const FatTree& tree);

}  // namespace tutti::switched
