// All that a list of steps needs of a network. One transport carries one call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tutti::steps {

// Messages between two ranks match in the order of their starting. Each is known by the number of
// its step, and its bytes stay valid until it has ended. Nothing blocks.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  virtual void send(size_t step, uint32_t peer, std::span<const std::byte> bytes) = 0;
  virtual void receive(size_t step, uint32_t peer, std::span<std::byte> room) = 0;
  // Advances every message. True if calling it again at once would do more.
  virtual bool poll() = 0;
  // Not asked again once it has said yes.
  virtual bool ended(size_t step) = 0;

  // The two occasions for a poll. A transport whose polls are dear may leave some out.
  virtual bool poll_for(size_t /*awaited_step*/) { return poll(); }
  virtual void poll_during_work() { poll(); }
};

}  // namespace tutti::steps
