#include "collectives/schedules/routes.hpp"

namespace tutti {
namespace {

uint32_t step_around(uint32_t position, Direction direction, uint32_t side) {
  if (direction == Direction::kPlus) return position + 1 == side ? 0 : position + 1;
  return position == 0 ? side - 1 : position - 1;
}

template <typename Visit>
void for_each_hop(const Topology& topology, const ScheduledMessage& message, Visit visit) {
  Coordinates place = topology.coordinates(message.source);
  const Coordinates end = topology.coordinates(message.destination);
  const auto travel = [&](uint32_t& position, uint32_t target, Direction direction, uint32_t side,
                          uint32_t plus_port) {
    const uint32_t port = direction == Direction::kPlus ? plus_port : Topology::opposite(plus_port);
    while (position != target) {
      const uint32_t from = topology.node_at(place);
      position = step_around(position, direction, side);
      visit(Hop{from, port, topology.node_at(place)});
    }
  };
  travel(place.x, end.x, message.x_direction, topology.width(), 0);
  travel(place.y, end.y, message.y_direction, topology.height(), 2);
}

std::vector<Direction> shortest_directions(uint32_t from, uint32_t to, uint32_t side) {
  const uint32_t ahead = (to + side - from) % side;
  if (ahead == 0) return {Direction::kNone};
  if (2 * ahead == side) return {Direction::kPlus, Direction::kMinus};
  return {2 * ahead < side ? Direction::kPlus : Direction::kMinus};
}

}  // namespace

std::vector<Hop> hops_of(const Topology& topology, const ScheduledMessage& message) {
  std::vector<Hop> hops;
  for_each_hop(topology, message, [&](const Hop& hop) { hops.push_back(hop); });
  return hops;
}

std::vector<ScheduledMessage> shortest_routes(const Topology& topology, uint32_t source,
                                              uint32_t destination) {
  const Coordinates start = topology.coordinates(source);
  const Coordinates end = topology.coordinates(destination);
  std::vector<ScheduledMessage> routes;
  for (const Direction along_x : shortest_directions(start.x, end.x, topology.width())) {
    for (const Direction along_y : shortest_directions(start.y, end.y, topology.height())) {
      routes.push_back({source, destination, along_x, along_y});
    }
  }
  return routes;
}

uint32_t resource_count(const Topology& topology) {
  const uint32_t ports = topology.height() == 1 ? 2 : Topology::kPorts;
  return (2 + ports) * topology.node_count();
}

void list_resources(const Topology& topology, const ScheduledMessage& message,
                    std::vector<uint32_t>& resources) {
  const uint32_t nodes = topology.node_count();
  resources.assign(1, message.source);
  for_each_hop(topology, message,
               [&](const Hop& hop) { resources.push_back((2 + hop.port) * nodes + hop.from); });
  resources.push_back(nodes + message.destination);
}

}  // namespace tutti
