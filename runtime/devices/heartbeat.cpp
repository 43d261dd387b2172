#include "runtime/devices/heartbeat.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "runtime/devices/own_thread.hpp"

namespace tutti::devices {
namespace {

// It bounds how long a dead card goes unnoticed.
constexpr Seconds kLongestInterval{0.1};
constexpr int kBeatsInATimeout = 4;

}  // namespace

Heartbeat::Heartbeat(AttachedCard& device, card::Driver& driver, Seconds timeout,
                     std::function<bool()> is_whole, Listener listener)
    : device_(device),
      driver_(driver),
      timeout_ticks_(ticks_in(timeout, device.facts().clock_mhz)),
      interval_(timeout_ticks_ == 0 ? kLongestInterval
                                    : std::min(kLongestInterval, timeout / kBeatsInATimeout)),
      is_whole_(std::move(is_whole)),
      listener_(std::move(listener)) {
  driver_.beat(timeout_ticks_);
  thread_ = start_own_thread("tutti-heart", [this](const std::stop_token& stop) { serve(stop); });
}

Heartbeat::~Heartbeat() {
  thread_ = {};
  driver_.beat(0);
}

void Heartbeat::serve(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  try {
    while (!stopped.wait_for(lock, stop, interval_, [&] { return stop.stop_requested(); })) {
      driver_.beat(timeout_ticks_);
      if (!is_whole_()) driver_.report_dead_rank();
      driver_.check_alarm();
      if (!device_.may_have_failed()) continue;
      driver_.probe_links();
      driver_.check_faults();
    }
  } catch (const card::CardFault& fault) {
    listener_(fault);
  } catch (const card::CardError&) {
    // The device has gone, which the program's next wait for it reports.
    return;
  }
}

}  // namespace tutti::devices
