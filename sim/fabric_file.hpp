#pragma once

#include <string>

#include "collectives/topology.hpp"

namespace tutti::sim {

// A name that Topology::parse takes, or else a TOML file. Throws InputError.
Topology load_fabric(const std::string& name_or_path);

}  // namespace tutti::sim
