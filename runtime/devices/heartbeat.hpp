// A thread that looks after a card whatever the program does: it feeds the watchdog, probes the
// links and asks for faults.
#pragma once

#include <functional>
#include <thread>

#include "runtime/card/driver.hpp"
#include "runtime/devices/attached_card.hpp"
#include "runtime/devices/quantities.hpp"

namespace tutti::devices {

class Heartbeat {
 public:
  using Listener = std::function<void(const card::CardFault&)>;

  // The card takes this host for dead after `timeout` without a beat; with zero, never. The thread
  // tells the listener of a fault, and then ends. It is one if `is_whole` says that another rank of
  // the host has died.
  Heartbeat(AttachedCard& device, card::Driver& driver, Seconds timeout,
            std::function<bool()> is_whole, Listener listener);
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;
  // Disarms the watchdog.
  ~Heartbeat();

 private:
  void serve(const std::stop_token& stop);

  AttachedCard& device_;
  card::Driver& driver_;
  uint32_t timeout_ticks_;
  Seconds interval_;
  std::function<bool()> is_whole_;
  Listener listener_;
  std::jthread thread_;
};

}  // namespace tutti::devices
