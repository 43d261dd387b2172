#pragma once

#include <span>

#include "tools/tutti/subcommand.hpp"

namespace tutti::cli {

// `words` is the whole command line, from which the program's arguments are taken as they are.
Subcommand add_run_command(CLI::App& app, std::span<char* const> words);

}  // namespace tutti::cli
