// Greedy: the next phase is the one that leaves the latest ports least late.
#include "collectives/schedules/phase_order.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "collectives/schedules/routes.hpp"

namespace tutti {
namespace {

// Each node has an input and an output for every port, and for its host.
constexpr uint32_t kEnds = Topology::kPorts + 1;
constexpr uint32_t kHostEnd = Topology::kPorts;
// What a port catches up in a phase in which it is idle: a block of 64 KiB lasts about 8 hops.
constexpr int32_t kBlockHops = 8;
// Among the phases that are left. More gain little, and a large schedule would take seconds.
constexpr size_t kMostCandidates = 64;

struct Crossing {
  uint32_t input;
  uint32_t output;
  bool is_first;  // Of its message.
};
using Crossings = std::vector<Crossing>;

Crossings crossings_of(const Topology& topology, const Phase& phase) {
  Crossings crossings;
  for (const ScheduledMessage& message : phase) {
    uint32_t input = message.source * kEnds + kHostEnd;
    for (const Hop& hop : hops_of(topology, message)) {
      crossings.push_back({input, hop.from * kEnds + hop.port, input % kEnds == kHostEnd});
      input = hop.to * kEnds + Topology::opposite(hop.port);
    }
    crossings.push_back({input, message.destination * kEnds + kHostEnd, false});
  }
  return crossings;
}

// How far each port is behind an exchange without delays, in hops.
class Delays {
 public:
  explicit Delays(const Topology& topology)
      : ends_(topology.node_count() * kEnds), delays_(size_t{2} * ends_) {}

  void run(const Crossings& phase) {
    for (int32_t& delay : delays_) delay -= kBlockHops;
    int32_t head = 0;
    for (const Crossing& crossing : phase) {
      int32_t& input = delays_[crossing.input];
      int32_t& output = delays_[ends_ + crossing.output];
      const int32_t free = std::max(input, output) + kBlockHops;
      head = crossing.is_first ? free : std::max(head + 1, free);
      input = output = head;
    }
  }

  int32_t worst() const { return std::ranges::max(delays_); }

  // A hop more counts double, so the latest ports matter most.
  uint64_t badness(int32_t earlier_worst) const {
    constexpr int32_t kScale = 24;
    uint64_t sum = 0;
    for (const int32_t delay : delays_) {
      sum += uint64_t{1} << std::clamp(delay - earlier_worst + kScale, 0, 2 * kScale);
    }
    return sum;
  }

 private:
  uint32_t ends_;
  std::vector<int32_t> delays_;
};

}  // namespace

uint32_t accumulated_delay(const Topology& topology, const Schedule& schedule) {
  Delays delays(topology);
  for (const Phase& phase : schedule) delays.run(crossings_of(topology, phase));
  return static_cast<uint32_t>(std::max(delays.worst(), 0));
}

Schedule order_phases(const Topology& topology, const Schedule& schedule) {
  std::vector<Crossings> crossings;
  crossings.reserve(schedule.size());
  for (const Phase& phase : schedule) crossings.push_back(crossings_of(topology, phase));
  std::vector<size_t> left(schedule.size());
  std::iota(left.begin(), left.end(), 0);

  Schedule ordered;
  Delays delays(topology);
  Delays trial = delays;
  while (!left.empty()) {
    const int32_t worst = delays.worst();
    size_t best = 0;
    uint64_t least = UINT64_MAX;
    for (size_t index = 0; index < std::min(left.size(), kMostCandidates); ++index) {
      trial = delays;
      trial.run(crossings[left[index]]);
      if (const uint64_t badness = trial.badness(worst); badness < least) {
        least = badness;
        best = index;
      }
    }
    delays.run(crossings[left[best]]);
    ordered.push_back(schedule[left[best]]);
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(best));
  }
  return accumulated_delay(topology, ordered) < accumulated_delay(topology, schedule) ? ordered
                                                                                      : schedule;
}

}  // namespace tutti
