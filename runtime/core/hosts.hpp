// Which of a job's ranks are together.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/core/job.hpp"

namespace tutti::core {

struct Hosts {
  // Collective. Ranks share a host if they have one kernel, name and user, and see the same network
  // and processes; and, given `ranks_per_card`, if they also share a card.
  static Hosts discover(Job& job, std::optional<uint32_t> ranks_per_card);

  std::vector<uint32_t> host_of;   // By rank. Hosts are numbered in the order of their first ranks.
  std::vector<uint32_t> place_of;  // By rank: its number among its host's.
  std::vector<uint32_t> sizes;     // By host.
  // Whatever `ranks_per_card` pretends.
  bool is_really_one = true;
  // This machine has more of the ranks than processors for them.
  bool is_crowded = false;
};

}  // namespace tutti::core
