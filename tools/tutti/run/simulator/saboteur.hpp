// Puts the job's injected faults on the cluster when they are due.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/devices/simulator_channel.hpp"
#include "sim/cluster.hpp"
#include "tools/tutti/run/simulator/pulses.hpp"

namespace tutti::cli {

class Saboteur {
 public:
  // Before the cluster's first run. Injects what is there from power-up.
  Saboteur(devices::ChannelHeader& header, sim::Cluster& cluster, Pulses& pulses);

  // Times count from here.
  void begin_job() { start_ = cluster_.now(); }
  void strike_those_due();
  void strike(uint32_t index);

 private:
  sim::Cycle cycles_in(devices::Seconds time) const;

  devices::ChannelHeader& header_;
  sim::Cluster& cluster_;
  Pulses& pulses_;
  std::optional<sim::Cycle> start_;
};

}  // namespace tutti::cli
