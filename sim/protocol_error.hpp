#pragma once

#include <stdexcept>

namespace tutti::sim {

// A card broke the rules of one of its pins. The simulation cannot go on.
class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tutti::sim
