// Chooses a call's path. Every input is equal on all members, so they all choose the same.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/core/call.hpp"
#include "runtime/core/path.hpp"

namespace tutti::core {

enum class Membership : uint8_t { kThisJob, kTwoSided, kSeveralJobs };

struct GroupFacts {
  Membership membership = Membership::kThisJob;
  bool has_cards = false;
  // False until the members have tried.
  bool refused_slot = false;
};

struct Choice {
  Path path = Path::kMpi;
  // Why the first choice was passed over, if it was.
  std::optional<Reason> reason;
};

// Without a preference, the first of Tutti's paths that takes the call. The host MPI takes any.
Choice select_path(std::optional<Path> preferred, const Call& call, const GroupFacts& group);

}  // namespace tutti::core
