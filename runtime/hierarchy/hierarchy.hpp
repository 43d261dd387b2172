// Collectives in two levels: within each host, and among one leader of each.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/host/team.hpp"

namespace tutti::hierarchy {

struct Layout {
  std::vector<uint32_t> host_of;  // By member. Hosts are numbered from 0 in order of first member.
  std::vector<uint32_t> leaders;  // By host: the member that acts for it, not always its first.
};

// `inner` has this host's members in member order; `outer` has the leaders in host order, and is
// null on the others. Both outlive the result. Throws std::invalid_argument.
//
// `outer` folds with a call's own Folder, or with one that the card has.
std::unique_ptr<host::Team> make_team(Layout layout, uint32_t rank, host::Team& inner,
                                      host::Team* outer);

// Whether the team can run a reduction that does not commute: each host's members are consecutive.
bool keeps_rank_order(const Layout& layout);

}  // namespace tutti::hierarchy
