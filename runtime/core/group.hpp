#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/card/group.hpp"
#include "runtime/core/selection.hpp"

namespace tutti::core {

// Who is in a new group.
struct Roster {
  std::vector<uint32_t> job_ranks;  // In the group's rank order.
  uint32_t rank = 0;
  // Equal on all members. Its low 48 bits differ from those of any group that shares a member.
  uint64_t key = 0;
};

// The runtime's side of a communicator. It costs nothing on the card until Runtime::form(), and
// must not outlive the runtime.
class Group {
 public:
  explicit Group(Membership membership) : membership_(membership) {}

  Membership membership() const { return membership_; }
  // Whether the members have yet to form it before a call can take this path.
  bool needs_forming(Path path) const { return path != Path::kMpi && !formed_; }

 private:
  friend class Runtime;

  Membership membership_;
  bool formed_ = false;
  std::optional<card::Group> on_card_;
};

}  // namespace tutti::core
