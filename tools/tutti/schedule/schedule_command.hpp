#pragma once

#include "tools/tutti/subcommand.hpp"

namespace tutti::cli {

// `tutti schedule`: the phases of an all-to-all exchange.
Subcommand add_schedule_command(CLI::App& app);

}  // namespace tutti::cli
