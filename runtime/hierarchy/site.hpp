// A member's place in the layout, and its two teams.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/hierarchy/hierarchy.hpp"

namespace tutti::hierarchy {

struct Site {
  Site(Layout whole, uint32_t member, host::Team& inner_team, host::Team* outer_team);

  uint32_t members() const { return static_cast<uint32_t>(layout.host_of.size()); }
  uint32_t hosts() const { return static_cast<uint32_t>(layout.leaders.size()); }
  uint32_t locals() const { return static_cast<uint32_t>(members_of(host).size()); }
  std::span<const uint32_t> members_of(uint32_t which) const {
    return {&by_host[host_starts[which]], host_starts[which + 1] - host_starts[which]};
  }
  bool leads() const { return outer != nullptr; }
  bool is_local(uint32_t member) const { return layout.host_of[member] == host; }

  Layout layout;
  uint32_t rank;
  host::Team& inner;
  host::Team* outer;
  bool is_in_order;

  std::vector<uint32_t> by_host;      // The members, host by host.
  std::vector<uint32_t> host_starts;  // In `by_host`, and its end.
  std::vector<uint32_t> inner_ranks;  // By member.
  uint32_t host = 0;
  uint32_t inner_rank = 0;
  uint32_t inner_leader = 0;
  uint32_t most_locals = 0;  // On any host.
};

}  // namespace tutti::hierarchy
