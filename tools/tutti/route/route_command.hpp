#pragma once

#include "tools/tutti/subcommand.hpp"

namespace tutti::cli {

// `tutti route`: forwarding tables for one job on an InfiniBand fat tree.
Subcommand add_route_command(CLI::App& app);

}  // namespace tutti::cli
