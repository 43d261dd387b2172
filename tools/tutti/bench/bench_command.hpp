#pragma once

#include "tools/tutti/subcommand.hpp"

namespace tutti::cli {

Subcommand add_bench_command(CLI::App& app);

}  // namespace tutti::cli
