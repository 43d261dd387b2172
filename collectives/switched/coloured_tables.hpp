// Tables in which every message for a host climbs by that host's colours (see FatTree::uplinks).
#pragma once

#include "collectives/switched/fat_tree.hpp"

namespace tutti::switched {

// How a row of hosts is given K colours, at each level in turn.
enum class Colouring {
  kModulo,  // place mod K. Equal colours are K apart, except round the end of the row
  kBlocks,  // place within one of ceil(N / K) nearly equal blocks, which has no such exception
};

// Writes the entries for the job's hosts, coloured in rank order, at every switch that has a way.
void colour_job(const FatTree& tree, const Job& job, Colouring colouring, Tables& tables);

}  // namespace tutti::switched
