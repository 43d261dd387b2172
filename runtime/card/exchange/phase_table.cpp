#include "runtime/card/exchange/phase_table.hpp"

#include <memory>
#include <stdexcept>
#include <utility>

#include "collectives/schedules/planner.hpp"
#include "collectives/schedules/routes.hpp"
#include "hls/interface/exchange.hpp"
#include "runtime/card/card.hpp"

namespace tutti::card {
namespace {

namespace entry = hls::phase_entry;

// A simulator has many drivers in one process, and a search can take seconds.
std::shared_ptr<const Schedule> shared_schedule(const Topology& topology) {
  static std::mutex mutex;
  static std::optional<Topology> planned_for;
  static std::shared_ptr<const Schedule> schedule;
  const std::lock_guard lock(mutex);
  if (planned_for != topology) {
    schedule = std::make_shared<const Schedule>(plan_schedule(topology));
    planned_for = topology;
  }
  return schedule;
}

uint32_t route(uint32_t input, uint32_t output) {
  for (uint32_t feeder = 0; feeder <= entry::kFeeder.max(); ++feeder) {
    if (entry::input_of(output, feeder) != input) continue;
    return static_cast<uint32_t>((entry::kBusy.put(1) | entry::kFeeder.put(feeder))
                                 << output * entry::kRouteBits);
  }
  throw std::logic_error("a scheduled message turns in a way that the switch cannot");
}

void add_message(const Topology& topology, const ScheduledMessage& message, uint32_t node,
                 Phase& phase) {
  uint32_t input = entry::kHostEnd;
  for (const Hop& hop : hops_of(topology, message)) {
    if (hop.from == node) phase.entry |= route(input, hop.port + 1);
    input = Topology::opposite(hop.port) + 1;
  }
  if (message.source == node) phase.destination = message.destination;
  if (message.destination == node) {
    phase.entry |= route(input, entry::kHostEnd);
    phase.receives = true;
  }
}

}  // namespace

std::vector<Phase> phases_at(const Topology& topology, uint32_t node) {
  if (topology.node_count() > kMaxScheduledNodes ||
      phase_bound(topology).phases() > hls::kMaxPhases) {
    return {};
  }
  const std::shared_ptr<const Schedule> schedule = shared_schedule(topology);
  if (schedule->size() > hls::kMaxPhases) return {};
  const Coordinates place = topology.coordinates(node);
  std::vector<Phase> phases;
  for (const std::vector<ScheduledMessage>& messages : *schedule) {
    Phase phase{.entry = static_cast<uint32_t>(entry::kNumber.put(phases.size()))};
    for (const ScheduledMessage& message : messages) {
      // It goes along its source's row, and then its destination's column.
      if (topology.coordinates(message.source).y == place.y ||
          topology.coordinates(message.destination).x == place.x) {
        add_message(topology, message, node, phase);
      }
    }
    phases.push_back(phase);
  }
  return phases;
}

std::span<const Phase> PhaseTable::phases() {
  const std::lock_guard lock(mutex_);
  if (!phases_) {
    phases_ = phases_at(card_.topology(), card_.node());
    for (const Phase& phase : *phases_) card_.write({{{hls::reg::kPhase, phase.entry}}});
  }
  return *phases_;
}

PhaseTable::Claim::Claim(PhaseTable& table) : table_(table) {
  const std::lock_guard lock(table_.mutex_);
  granted_ = !std::exchange(table_.claimed_, true);
}

PhaseTable::Claim::~Claim() {
  const std::lock_guard lock(table_.mutex_);
  if (granted_) table_.claimed_ = false;
}

}  // namespace tutti::card
