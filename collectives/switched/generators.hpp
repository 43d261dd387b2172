// Regular fat trees. Hosts are nodes 0 up, leaf by leaf, and take the first ports of their leaf.
#pragma once

#include <string_view>

#include "collectives/switched/network.hpp"

namespace tutti::switched {

struct FatTreeShape {
  uint32_t pods = 1;
  uint32_t leaves = 1;  // in each pod
  uint32_t hosts = 1;   // on each leaf
  uint32_t spines = 1;  // in each pod, and cabled to all its leaves
  uint32_t cores = 0;   // for each spine of a pod, and cabled to that spine of every pod
  uint32_t cables = 1;  // in parallel, between two switches

  // fattree:LxK is L leaves of K hosts under K spines. fattree:PxLxK is P such pods under L * K
  // cores. A final /R divides the spines, and so the cores, by R. Throws InputError.
  static FatTreeShape parse(std::string_view text);
};

// Throws InputError beyond the limits of Network.
Network make_fat_tree(const FatTreeShape& shape);

}  // namespace tutti::switched
