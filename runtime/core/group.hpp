#pragma once

#include <cstdint>
#include <optional>

#include "runtime/card/group.hpp"
#include "runtime/card/group_member.hpp"
#include "runtime/core/selection.hpp"

namespace tutti::core {

// What one member brings to a new group. Trivially copyable, for members to send to each other.
struct GroupOffer {
  card::GroupMember member;
  uint32_t has_slot = 0;
};

// The runtime's side of a communicator. It costs nothing on the card until Runtime::form(), and
// must not outlive the runtime.
class Group {
 public:
  explicit Group(Membership membership) : membership_(membership) {}

  Membership membership() const { return membership_; }
  // Whether the members have yet to exchange offers before a call can take this path.
  bool needs_forming(Path path) const { return path != Path::kMpi && !formed_; }

 private:
  friend class Runtime;

  Membership membership_;
  bool formed_ = false;
  std::optional<card::Group> on_card_;
};

}  // namespace tutti::core
