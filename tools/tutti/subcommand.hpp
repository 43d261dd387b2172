#pragma once

#include <functional>

// NOLINTNEXTLINE(readability-identifier-naming): CLI11's own name.
namespace CLI {
class App;
}

namespace tutti::cli {

constexpr int kExitDone = 0;
constexpr int kExitFailed = 1;
constexpr int kExitBadInput = 2;

// What a subcommand's folder gives to main.cpp.
struct Subcommand {
  CLI::App* parser;
  // Called after parsing; returns the exit status. An exception's message is printed as one line,
  // with kExitBadInput for an InputError and kExitFailed for any other.
  std::function<int()> run;
};

}  // namespace tutti::cli
