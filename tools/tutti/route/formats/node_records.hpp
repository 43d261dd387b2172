// The syntax of ibnetdiscover's output. subnet.cpp checks that the records agree.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/tutti/route/formats/subnet.hpp"

namespace tutti::route {

struct CableRecord {
  size_t line = 0;
  uint32_t port = 0;
  std::string peer_id;
  uint32_t peer_port = 0;
  Address address;  // of an adapter's port
};

struct NodeRecord {
  size_t line = 0;
  bool is_switch = false;
  uint32_t ports = 0;
  std::string id;  // such as S-0002c90200400e30
  std::string description;
  Address address;
  std::vector<CableRecord> cables;
};

// Throws InputError, with the line.
std::vector<NodeRecord> parse_node_records(std::string_view text);

}  // namespace tutti::route
