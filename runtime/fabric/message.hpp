// What passes between the messenger, the courier and the peers.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/fabric/endpoint.hpp"

namespace tutti::fabric {

// Between two processes, in one direction, a message is known by these.
struct Label {
  uint64_t group = 0;
  uint64_t number = 0;

  bool operator==(const Label&) const = default;
};

// Opens a letter, which the receiver always has room for.
struct Header {
  enum class Kind : uint8_t {
    kData,    // The message follows.
    kOffer,   // Its send has started, and waits for kReady.
    kReady,   // Its receive is posted, under `tag`.
    kAsk,     // Its receive has started, and waits for kOffer.
    kCredit,  // About no message.
  };

  Label label = {};
  uint64_t total = 0;
  uint32_t bytes = 0;  // Of the message.
  Kind kind = Kind::kCredit;
  uint32_t sender : 24 = 0;
  uint32_t tag = 0;
  // The cost of all the data letters that the sender has consumed of the receiver's. It wraps.
  uint32_t credit = 0;
};

// What a completion refers to.
struct Operation : Context {
  enum class Role : uint8_t { kSend, kReceive, kOutgoingCell, kIncomingCell };

  Role role = Role::kSend;
};

// A send or a receive. It stays where it is until it has ended.
struct Transfer : Operation {
  // What a receive does if the sender's total is less than its own. Both ends have the same.
  enum class Fit : uint8_t {
    kExact,      // Throws.
    kAtMost,     // Takes the message, and its total.
    kOrDecline,  // Takes only the total. The message must be a letter, and waits for another
                 // receive.
  };

  bool has_ended() const { return ended.load(std::memory_order_acquire); }
  // Its owner may reuse it at once.
  void end() { ended.store(true, std::memory_order_release); }

  uint32_t member = 0;  // The peer, in its group;
  uint32_t peer = 0;    // and in the job.
  Label label;
  uint64_t total = 0;  // The size of the call that it is a part of.
  Fit fit = Fit::kExact;
  std::span<std::byte> bytes;  // A send only reads them.
  Registration region;
  std::atomic<bool> ended = true;
};

}  // namespace tutti::fabric
