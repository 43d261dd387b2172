#pragma once

#include <stdexcept>
#include <string>

namespace tutti::lower {

struct Location {
  std::string file;
  unsigned line = 0;

  std::string text() const { return file + ":" + std::to_string(line); }
};

// Input that cannot become hardware. The command prints it and exits with status 2.
class Refusal : public std::runtime_error {
 public:
  explicit Refusal(const std::string& message) : std::runtime_error(message) {}
  Refusal(const Location& where, const std::string& reason)
      : std::runtime_error(where.text() + ": error: " + reason) {}
};

// Thrown by code that does not know which line it works for; the executor makes it a Refusal.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tutti::lower
