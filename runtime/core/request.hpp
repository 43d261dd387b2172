#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

#include "runtime/card/card_error.hpp"
#include "runtime/core/call.hpp"
#include "runtime/core/group.hpp"
#include "runtime/host/collective.hpp"
#include "runtime/host/task.hpp"

namespace tutti::core {

// A nonblocking collective. The runtime keeps it, and its group, until it is done. A subclass owns
// whatever the collective points to; any thread may destroy it, so its destructor calls no MPI.
class Request {
 public:
  Request() = default;
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  virtual ~Request() = default;

  // The result is in the program's buffers, or there is a fault(). Throws whatever else made it
  // fail. It may then be started again.
  bool done() const {
    if (!done_.load(std::memory_order_acquire)) return false;
    if (failure_) std::rethrow_exception(failure_);
    return true;
  }

  // Null unless it has ended with one.
  const card::CardFault* fault() const {
    return done_.load(std::memory_order_acquire) && fault_ ? &*fault_ : nullptr;
  }

  Call call;
  host::Collective collective;

 private:
  friend class Progress;

  std::atomic<bool> done_ = false;
  std::exception_ptr failure_;
  std::optional<card::CardFault> fault_;
};

}  // namespace tutti::core
