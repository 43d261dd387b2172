#include "tools/tutti/sim/limit.hpp"

namespace tutti::cli {
namespace {

// The least that some card's cables carry in one direction, in vectors.
double vectors_through_a_card(const Experiment& experiment) {
  const double ranks = experiment.ranks();
  // Each element is sent ranks - 1 times to be folded, and as often to be spread.
  return experiment.call == Call::kAllreduce ? 2 * (ranks - 1) / ranks : 1;
}

uint32_t cables_of_a_card(const Topology& topology) {
  uint32_t cables = 0;
  for (uint32_t port = 0; port < Topology::kPorts; ++port) {
    if (topology.neighbour(0, port)) ++cables;
  }
  return cables;
}

}  // namespace

Limit physical_limit(const Experiment& experiment) {
  const sim::Profile& profile = experiment.profile;
  const Topology& topology = experiment.topology;
  // Nothing has to move for a collective on an empty vector, or for a broadcast to nobody.
  if (experiment.bytes == 0 && (experiment.reduces() || experiment.has_root())) return {};
  if (experiment.call == Call::kBroadcast && experiment.ranks() == 1) return {};

  const uint32_t hops = experiment.call == Call::kSend
                            ? topology.distance(experiment.root, experiment.receiver)
                            : topology.diameter();
  const auto microseconds_at = [&](double gbit_per_s) {
    const double bits_per_us = std::min(gbit_per_s * 1000, sim::kCardBits * profile.clock_mhz);
    return 8 * static_cast<double>(experiment.bytes) / bits_per_us;
  };

  Limit limit;
  limit.latency =
      (profile.register_write_ns + hops * profile.wire_ns + profile.dma_write_ns) / 1000;
  limit.host_link = microseconds_at(8 * profile.host_link_gbyte_per_s);
  if (const uint32_t cables = cables_of_a_card(topology); cables != 0) {
    limit.cable =
        microseconds_at(profile.link_gbit_per_s) * vectors_through_a_card(experiment) / cables;
  }
  return limit;
}

}  // namespace tutti::cli
