#pragma once

#include <cstdint>

namespace tutti::card {

// Where a group lives on one card. Trivially copyable, for members to send to each other.
struct GroupTicket {
  uint16_t slot = 0;
  uint16_t generation = 0;

  bool operator==(const GroupTicket&) const = default;
};

struct GroupMember {
  uint32_t node = 0;
  GroupTicket ticket;
};

}  // namespace tutti::card
