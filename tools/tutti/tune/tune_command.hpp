#pragma once

#include "tools/tutti/subcommand.hpp"

namespace tutti::cli {

Subcommand add_model_command(CLI::App& app);
Subcommand add_tune_command(CLI::App& app);
Subcommand add_explain_command(CLI::App& app);

}  // namespace tutti::cli
