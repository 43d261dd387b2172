#pragma once

#include <algorithm>
#include <cstdio>
#include <string>

namespace tutti::core {

// One line on standard error, whatever the user's own words in it hold.
inline void say(std::string text) {
  std::ranges::replace_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  std::fprintf(stderr, "tutti: %s\n", text.c_str());
}

}  // namespace tutti::core
