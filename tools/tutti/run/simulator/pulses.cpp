#include "tools/tutti/run/simulator/pulses.hpp"

#include <utility>

#include "hls/interface/faults.hpp"
#include "hls/interface/registers.hpp"

namespace tutti::cli {

bool Pulses::take() {
  const Clock::time_point now = Clock::now();
  if (now - last_taken_ < kInterval) return false;
  last_taken_ = now;
  for (uint32_t node = 0; node < hosts_.size(); ++node) {
    Host& host = hosts_[node];
    if (host.is_missed) continue;
    if (is_alive(node)) host.last_alive = now;
    const uint64_t ticks = channel_.slot(node).watchdog_ticks;
    const std::chrono::duration<double, std::micro> timeout(
        cluster_.profile().microseconds(ticks * hls::kTickCycles));
    if (now - host.last_alive <= timeout || (ticks == 0 && !host.is_killed)) continue;
    host.is_missed = true;
    channel_.header().is_broken = true;
    cluster_.host(node).write_register(hls::reg::kWatchdog, 1);
  }
  return true;
}

// A process that is stopped, as by a debugger, misses its beats but still exists.
bool Pulses::is_alive(uint32_t node) {
  if (hosts_[node].is_killed) return false;
  const uint32_t beats = channel_.slot(node).beats;
  return std::exchange(hosts_[node].beats, beats) != beats ||
         channel_.file().is_taken_by_another(devices::SimulatorChannel::host_role(node));
}

}  // namespace tutti::cli
