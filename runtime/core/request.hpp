#pragma once

#include <cstdint>

namespace tutti::core {

enum class Step : uint8_t {
  kDone,
  kAdvanced,  // Worth another step at once.
  kBlocked,   // On a card or on another member.
};

// A started collective, on any of Tutti's paths. Its buffers must stay valid until it is done.
class Request {
 public:
  Request() = default;
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  virtual ~Request() = default;

  // Never blocks and never calls MPI, so any one thread at a time may call it, until it is done.
  virtual Step step() = 0;
};

}  // namespace tutti::core
