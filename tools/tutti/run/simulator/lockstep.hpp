// Holds the clock while any rank is busy. The ranks then look infinitely fast to their cards, and
// simulated time does not depend on how they are scheduled.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/devices/simulator_channel.hpp"

namespace tutti::cli {

class Lockstep {
 public:
  explicit Lockstep(const devices::SimulatorChannel& channel)
      : channel_(channel), excused_at_(channel.header().ranks) {}

  bool all_ranks_wait() const;
  // Sleeps until a rank acts. If none does, the busy ones may be waiting in the host MPI for a rank
  // that waits for its card, so they are excused until they next act.
  void await_ranks(uint32_t seen_posts);

 private:
  struct Activity {
    uint64_t stance;
    uint32_t posted;

    bool operator==(const Activity&) const = default;
  };

  Activity activity_of(uint32_t rank) const;
  bool waits(uint32_t rank) const;

  const devices::SimulatorChannel& channel_;
  std::vector<std::optional<Activity>> excused_at_;
};

}  // namespace tutti::cli
