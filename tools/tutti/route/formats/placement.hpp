// Finds a host file's hosts in a subnet. An adapter's description is its host's name and then its
// own, as in "node01 mlx5_0".
#pragma once

#include "tools/tutti/route/formats/host_file.hpp"
#include "tools/tutti/route/formats/subnet.hpp"

namespace tutti::route {

struct Placement {
  switched::Job job;               // in the order of first mention
  std::vector<std::string> names;  // by node, as the host file spells them
  std::vector<std::string> lines;  // by node: its entries, as part of a host file
  // The job's hosts that had further ports to choose from.
  switched::Job with_other_ports;
};

// A host's port is its first, or its first on `adapter`, which is NAME, NAME:PORT or empty. Throws
// InputError, with the line and the name.
Placement place_hosts(const std::vector<HostEntry>& entries, const Subnet& subnet,
                      std::string_view adapter);

}  // namespace tutti::route
