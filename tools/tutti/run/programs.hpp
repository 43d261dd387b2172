// Finds the files that a job needs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tutti::cli {

bool is_executable(const std::filesystem::path& file);
std::vector<std::filesystem::path> path_folders();
std::optional<std::filesystem::path> search_path(const std::string& name);

// In the form to give to execvp. Like mpirun, it looks on PATH and then in the current folder.
// Throws InputError if it is missing.
std::string find_program(const std::string& name);

// In the library folder that belongs to this command. Throws InputError if it is missing.
std::filesystem::path find_own_file(std::string_view name);

// The standard output of a short command, as far as it gets in a few seconds. It has no input and
// no preloads, and its errors are dropped.
std::string output_of(std::vector<std::string> command);

// For execv. It points into `words`.
std::vector<char*> argument_list(std::vector<std::string>& words);

}  // namespace tutti::cli
