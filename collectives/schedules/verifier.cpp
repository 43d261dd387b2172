#include "collectives/schedules/verifier.hpp"

#include <vector>

namespace tutti {
namespace {

using Kind = ScheduleFault::Kind;
using Finding = std::optional<ScheduleFault>;

enum class Axis { kX, kY };

// False if it was taken already.
bool take(std::vector<bool>& taken, size_t index) {
  const bool was_free = !taken[index];
  taken[index] = true;
  return was_free;
}

class PhaseChecker {
 public:
  explicit PhaseChecker(const Topology& topology)
      : topology_(topology),
        senders_(topology.node_count()),
        receivers_(topology.node_count()),
        links_(size_t{topology.node_count()} * Topology::kPorts) {}

  Finding admit(const ScheduledMessage& message) {
    std::vector<size_t> links;
    uint32_t node = message.source;
    if (!follow(node, message.destination, Axis::kX, message.x_direction, links) ||
        !follow(node, message.destination, Axis::kY, message.y_direction, links)) {
      return {{Kind::kBadDirection, "has directions that do not fit its ends"}};
    }
    if (links.size() != topology_.distance(message.source, message.destination)) {
      return {{Kind::kDetour, "does not take a shortest path"}};
    }
    if (!take(senders_, message.source)) return {{Kind::kSenderTwice, "has a busy sender"}};
    if (!take(receivers_, message.destination)) {
      return {{Kind::kReceiverTwice, "has a busy receiver"}};
    }
    for (const size_t link : links) {
      if (take(links_, link)) continue;
      return {{Kind::kLinkTwice, "needs the busy port " + std::to_string(link % Topology::kPorts) +
                                     " of node " + std::to_string(link / Topology::kPorts)}};
    }
    return {};
  }

 private:
  // Moves `node` along cables until it is level with `destination`. A link is named by the port
  // that it leaves, not by its ends: on a side of 2, two cables join the same nodes.
  bool follow(uint32_t& node, uint32_t destination, Axis axis, Direction direction,
              std::vector<size_t>& links) const {
    const auto is_level = [&] {
      const Coordinates here = topology_.coordinates(node);
      const Coordinates end = topology_.coordinates(destination);
      return axis == Axis::kX ? here.x == end.x : here.y == end.y;
    };
    if (is_level()) return direction == Direction::kNone;
    if (direction != Direction::kPlus && direction != Direction::kMinus) return false;
    const uint32_t port = (axis == Axis::kX ? 0 : 2) + (direction == Direction::kPlus ? 0 : 1);
    while (!is_level()) {
      links.push_back(size_t{node} * Topology::kPorts + port);
      node = topology_.neighbour(node, port).value();
    }
    return true;
  }

  const Topology& topology_;
  std::vector<bool> senders_;
  std::vector<bool> receivers_;
  std::vector<bool> links_;
};

Finding take_pair(std::vector<bool>& pairs, size_t nodes, const ScheduledMessage& message) {
  if (message.source >= nodes || message.destination >= nodes) {
    return {{Kind::kUnknownNode, "leaves the fabric"}};
  }
  if (message.source == message.destination) return {{Kind::kSelfPair, "goes nowhere"}};
  if (!take(pairs, message.source * nodes + message.destination)) {
    return {{Kind::kRepeatedPair, "was sent before"}};
  }
  return {};
}

std::string name_pair(size_t source, size_t destination) {
  return "the message from " + std::to_string(source) + " to " + std::to_string(destination);
}

}  // namespace

std::optional<ScheduleFault> find_schedule_fault(const Topology& topology,
                                                 const Schedule& schedule) {
  const size_t nodes = topology.node_count();
  std::vector<bool> pairs(nodes * nodes);
  for (size_t phase = 0; phase < schedule.size(); ++phase) {
    PhaseChecker checker(topology);
    for (const ScheduledMessage& message : schedule[phase]) {
      Finding fault = take_pair(pairs, nodes, message);
      if (!fault) fault = checker.admit(message);
      if (!fault) continue;
      return {{fault->kind, "in phase " + std::to_string(phase) + ", " +
                                name_pair(message.source, message.destination) + " " +
                                fault->text}};
    }
  }
  for (size_t source = 0; source < nodes; ++source) {
    for (size_t destination = 0; destination < nodes; ++destination) {
      if (source == destination || pairs[source * nodes + destination]) continue;
      return {{Kind::kMissingPair, name_pair(source, destination) + " is in no phase"}};
    }
  }
  return {};
}

}  // namespace tutti
