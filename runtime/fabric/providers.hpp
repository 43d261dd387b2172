// Which of libfabric's providers and interfaces are worth opening.
#pragma once

#include <string>
#include <vector>

#include "runtime/fabric/library.hpp"

namespace tutti::fabric {

struct Provider {
  std::string name;
  std::vector<Info> interfaces;  // The likeliest first.
};

// The best first, and never none. `wanted` is a name such as "verbs" or "tcp;ofi_rxm", or empty.
// Ranks of one host get loopback if it is there; others never do. `with_writes` asks for
// remote writes that land in order and carry a notice.
std::vector<Provider> usable_providers(const std::string& wanted, bool one_host, bool with_writes);

// The interface's IP address, or nothing if it has none.
std::string ip_address(const fi_info& interface);

}  // namespace tutti::fabric
