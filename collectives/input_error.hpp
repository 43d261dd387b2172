#pragma once

#include <stdexcept>

namespace tutti {

// Bad input from the user. The message is one line, and the command exits with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tutti
