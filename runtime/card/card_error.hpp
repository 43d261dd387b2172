#pragma once

#include <stdexcept>

namespace tutti::card {

// The card is not one that we can drive, has died, or has failed a command.
class CardError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tutti::card
