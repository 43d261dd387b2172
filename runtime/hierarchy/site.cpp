#include "runtime/hierarchy/site.hpp"

#include <algorithm>
#include <stdexcept>

namespace tutti::hierarchy {
namespace {

void require(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

void check(const Layout& layout, uint32_t rank, bool has_outer) {
  require(rank < layout.host_of.size(), "the rank is not in the layout");
  uint32_t hosts = 0;
  for (const uint32_t host : layout.host_of) {
    require(host <= hosts, "hosts are not numbered in order of their first members");
    hosts = std::max(hosts, host + 1);
  }
  require(layout.leaders.size() == hosts, "the layout does not have one leader for each host");
  for (uint32_t host = 0; host < hosts; ++host) {
    const uint32_t leader = layout.leaders[host];
    require(leader < layout.host_of.size() && layout.host_of[leader] == host,
            "a leader is not a member of its host");
  }
  require(has_outer == (layout.leaders[layout.host_of[rank]] == rank),
          "the leaders, and only they, must have an outer team");
}

}  // namespace

Site::Site(Layout whole, uint32_t member, host::Team& inner_team, host::Team* outer_team)
    : layout(std::move(whole)),
      rank(member),
      inner(inner_team),
      outer(outer_team),
      is_in_order(keeps_rank_order(layout)),
      by_host(members()),
      host_starts(hosts() + 1),
      inner_ranks(members()) {
  check(layout, rank, leads());
  std::vector<uint32_t> counts(hosts());
  for (uint32_t other = 0; other < members(); ++other) {
    inner_ranks[other] = counts[layout.host_of[other]]++;
  }
  for (uint32_t which = 0; which < hosts(); ++which) {
    host_starts[which + 1] = host_starts[which] + counts[which];
  }
  for (uint32_t other = 0; other < members(); ++other) {
    by_host[host_starts[layout.host_of[other]] + inner_ranks[other]] = other;
  }
  host = layout.host_of[rank];
  inner_rank = inner_ranks[rank];
  inner_leader = inner_ranks[layout.leaders[host]];
  most_locals = std::ranges::max(counts);
}

}  // namespace tutti::hierarchy
