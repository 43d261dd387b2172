#include "tools/tutti/run/simulator/saboteur.hpp"

#include "sim/fault_plan.hpp"

namespace tutti::cli {

using devices::InjectedFault;

Saboteur::Saboteur(devices::ChannelHeader& header, sim::Cluster& cluster, Pulses& pulses)
    : header_(header), cluster_(cluster), pulses_(pulses) {
  if (header.bit_error_rate != 0 || header.fault_count != 0) {
    cluster.inject(sim::Noise{.bit_error_rate = header.bit_error_rate, .seed = header.seed});
  }
  for (uint32_t index = 0; index < header.fault_count; ++index) {
    if (!header.faults[index].at && !header.faults[index].call) strike(index);
  }
}

sim::Cycle Saboteur::cycles_in(devices::Seconds time) const {
  return cluster_.profile().cycles(time.count() * 1e9);
}

void Saboteur::strike_those_due() {
  for (uint32_t index = 0; start_ && index < header_.fault_count; ++index) {
    const std::optional<devices::Seconds>& at = header_.faults[index].at;
    if (at && cluster_.now() >= *start_ + cycles_in(*at)) strike(index);
  }
}

void Saboteur::strike(uint32_t index) {
  const uint64_t bit = uint64_t{1} << index;
  if ((header_.struck.fetch_or(bit) & bit) != 0) return;
  const InjectedFault& fault = header_.faults.at(index);
  if (fault.is_fatal()) header_.is_broken = true;
  const sim::Cycle duration = fault.is_fatal() ? sim::kNever : cycles_in(fault.length);
  using enum InjectedFault::Kind;
  switch (fault.kind) {
    case kBurst:
    case kDropout:
    case kDeadCable:
      return cluster_.inject(sim::Outage{.node = fault.card,
                                         .port = fault.port,
                                         .duration = duration,
                                         .garbles = fault.kind == kBurst});
    case kLateReset:
    case kDeadCard: return cluster_.inject(sim::Stoppage{.node = fault.card, .duration = duration});
    case kDeadHost: return pulses_.kill(fault.card);
    case kDmaRead: cluster_.host(fault.card).memory().faults->reads = true; return;
    case kDmaWrite: cluster_.host(fault.card).memory().faults->writes = true; return;
    case kStalledHost: return;  // The rank sees to it.
  }
}

}  // namespace tutti::cli
