#pragma once

#include <span>

#include "tools/tutti/run/launch.hpp"
#include "tools/tutti/subcommand.hpp"

namespace tutti::cli {

// -n and the settings.
void add_launch_options(CLI::App& parser);
// It has no command, and no ranks if -n was not given.
Launch read_launch_options(const CLI::App& parser);

// `words` is the whole command line, from which the program's arguments are taken as they are.
Subcommand add_run_command(CLI::App& app, std::span<char* const> words);

}  // namespace tutti::cli
