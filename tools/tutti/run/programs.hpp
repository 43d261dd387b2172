// Finds the files that a job needs. Each throws InputError if its file is missing.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tutti::cli {

// In the form to give to execvp. Like mpirun, it looks on PATH and then in the current folder.
std::string find_program(const std::string& name);

std::string find_mpirun();

// In the library folder that belongs to this command.
std::filesystem::path find_own_file(std::string_view name);

}  // namespace tutti::cli
