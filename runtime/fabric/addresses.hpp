// What the ranks tell each other, and the interfaces on which they may meet.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace tutti::fabric {

struct Address {
  struct Interface {
    std::string network;  // libfabric's name for it; of an IP network, the subnet.
    std::string ip;       // Or empty.
    std::string name;     // The endpoint's, which is any bytes.
  };

  // Throws std::runtime_error.
  static Address parse(const std::string& text);
  std::string text() const;

  std::string provider;
  std::vector<Interface> interfaces;  // At least one.
};

// For each rank, the index of one of its interfaces.
using Meeting = std::vector<size_t>;

// The likeliest first, and never none: each network that all ranks are on, and then each rank's own
// best interface, which routers may join. An IP address that several hosts have, as those of
// containers' bridges are, is never used, and no interface is used twice. Throws
// std::runtime_error.
std::vector<Meeting> possible_meetings(const std::vector<Address>& addresses);

}  // namespace tutti::fabric
