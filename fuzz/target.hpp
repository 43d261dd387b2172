// What every fuzz target has in common.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace tutti::fuzz {

// Each target defines this. An InputError is a good refusal; any other exception is a finding.
void try_input(std::string_view input);

inline void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "Broken: %s\n", rule);
  std::abort();
}

// With empty parts at the end, if there are fewer than `least`.
inline std::vector<std::string> split(std::string_view text, std::string_view separator,
                                      size_t least = 0) {
  std::vector<std::string> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.emplace_back(text);
  if (parts.size() < least) parts.resize(least);
  return parts;
}

// Between the files of one input.
constexpr std::string_view kNextFile = "\n%%\n";

}  // namespace tutti::fuzz
