#pragma once

#include "tools/tutti/subcommand.hpp"

namespace tutti::cli {

// `tutti sim`: one collective in simulated time.
Subcommand add_sim_command(CLI::App& app);

}  // namespace tutti::cli
