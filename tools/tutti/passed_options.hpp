// Options that a subcommand hands on, as words, to a program that it starts. An Option has a name,
// a help text, and a placeholder that is null for a flag.
#pragma once

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>
#include <vector>

namespace tutti::cli {

constexpr const char* kPassedCollectives = "COLLECTIVE";

template <class Options>
void add_passed_options(CLI::App& parser, const std::string& collectives_help,
                        const Options& options) {
  parser.add_option(kPassedCollectives)
      ->description(collectives_help)
      ->expected(1, -1)
      ->allow_extra_args();
  for (const auto& option : options) {
    if (option.placeholder == nullptr) {
      parser.add_flag(option.name)->description(option.help)->disable_flag_override();
    } else {
      parser.add_option(option.name)->description(option.help)->type_name(option.placeholder);
    }
  }
}

template <class Options>
std::vector<std::string> passed_words(const CLI::App& parser, const Options& options) {
  std::vector<std::string> words = parser.get_option(kPassedCollectives)->results();
  for (const auto& option : options) {
    const CLI::Option* given = parser.get_option(option.name);
    if (given->count() == 0) continue;
    words.emplace_back(option.name);
    if (option.placeholder != nullptr) words.push_back(given->results().back());
  }
  // A rank's standard error is a pipe to the launcher.
  if (isatty(STDERR_FILENO) != 0) words.emplace_back("--progress");
  return words;
}

}  // namespace tutti::cli
