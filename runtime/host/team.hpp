#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/host/collective.hpp"
#include "runtime/host/task.hpp"

namespace tutti::host {

// Who is in a new group.
struct Roster {
  std::vector<uint32_t> job_ranks;  // In the group's rank order.
  uint32_t rank = 0;
  // Equal on all members. Its low 48 bits differ from those of any group that shares a member.
  uint64_t key = 0;
};

// By collective: the algorithm that the user asked for, or an empty name.
using AlgorithmNames = std::array<std::string, static_cast<size_t>(CollectiveKind::kExscan) + 1>;

// A group's members on one path. Destroying one never waits for the others.
class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  // Members run the same collectives in the same order, each after the last is done. The
  // collective, and all that it points to, must outlast the task. The task calls no MPI routine,
  // and once it is done the other members need nothing more of this process to finish theirs.
  virtual Task run(const Collective& collective) = 0;
};

}  // namespace tutti::host
