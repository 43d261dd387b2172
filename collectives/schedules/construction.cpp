// In the manner of Hinrichs et al., "An Architecture for Optimal All-to-All Personalized
// Communication". Every phase fills every link of the longer side, so none can be saved.
//
// A pattern is four messages that go once round a ring. A round's patterns share no node, and the
// rounds together hold every pair of the ring. A torus takes products of two rings' patterns.
#include "collectives/schedules/construction.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace tutti {
namespace {

struct RingMessage {
  uint32_t from;
  uint32_t to;
  Direction direction;
};

using Pattern = std::array<RingMessage, 4>;

Direction reversed(Direction direction) {
  return direction == Direction::kPlus ? Direction::kMinus : Direction::kPlus;
}

class RingPatterns {
 public:
  explicit RingPatterns(uint32_t side) : half_(side / 2) {}

  uint32_t rounds() const { return half_; }
  uint32_t slots() const { return half_ / 2; }

  // `slot` wraps round.
  Pattern pattern(uint32_t round, uint32_t slot, Direction direction) const {
    const bool is_last = round == half_ - 1;
    const auto [low, high] = tournament_pair(is_last ? 0 : round, slot % slots());
    if (is_last) {
      // What the tournament leaves: the pairs half a ring apart, and each node with itself.
      const uint32_t moving = direction == Direction::kPlus ? low : high;
      const uint32_t resting = direction == Direction::kPlus ? high : low;
      return {{{moving, moving + half_, direction},
               {moving + half_, moving, direction},
               {resting, resting, Direction::kNone},
               {resting + half_, resting + half_, Direction::kNone}}};
    }
    std::array stops{low, high, low + half_, high + half_};
    if (direction == Direction::kMinus) std::ranges::reverse(stops);
    return {{{stops[0], stops[1], direction},
             {stops[1], stops[2], direction},
             {stops[2], stops[3], direction},
             {stops[3], stops[0], direction}}};
  }

 private:
  // A round-robin tournament among the first half of the ring, by the circle method.
  std::pair<uint32_t, uint32_t> tournament_pair(uint32_t round, uint32_t slot) const {
    const uint32_t circle = half_ - 1;
    if (slot == 0) return {round, circle};
    const uint32_t ahead = (round + slot) % circle;
    const uint32_t behind = (round + circle - slot) % circle;
    return {std::min(ahead, behind), std::max(ahead, behind)};
  }

  uint32_t half_;
};

// The two directions take different slots, so that they share no endpoint.
Schedule ring_schedule(const Topology& topology) {
  const RingPatterns ring(topology.node_count());
  Schedule schedule;
  for (uint32_t round = 0; round < ring.rounds(); ++round) {
    for (uint32_t slot = 0; slot < ring.slots(); ++slot) {
      Phase& phase = schedule.emplace_back();
      for (const Pattern& pattern : {ring.pattern(round, slot, Direction::kPlus),
                                     ring.pattern(round, slot + 1, Direction::kMinus)}) {
        for (const auto& [from, to, direction] : pattern) {
          if (from == to) continue;
          ScheduledMessage message{from, to};
          (topology.height() == 1 ? message.x_direction : message.y_direction) = direction;
          phase.push_back(message);
        }
      }
    }
  }
  return schedule;
}

// Fills every ring of the longer side one way. `rotation` shifts that side's slots.
struct Layer {
  uint32_t x_round;
  uint32_t y_round;
  Direction x_direction;
  Direction y_direction;
  uint32_t rotation;
};

void add_layer(const Topology& topology, const Layer& layer, Phase& phase) {
  const RingPatterns row(topology.width());
  const RingPatterns column(topology.height());
  const bool is_wide = topology.width() > topology.height();
  for (uint32_t slot = 0; slot < std::min(row.slots(), column.slots()); ++slot) {
    const uint32_t x_slot = slot + (is_wide ? layer.rotation : 0);
    const uint32_t y_slot = slot + (is_wide ? 0 : layer.rotation);
    for (const RingMessage& x : row.pattern(layer.x_round, x_slot, layer.x_direction)) {
      for (const RingMessage& y : column.pattern(layer.y_round, y_slot, layer.y_direction)) {
        const uint32_t source = topology.node_at({x.from, y.from});
        const uint32_t destination = topology.node_at({x.to, y.to});
        if (source != destination) phase.push_back({source, destination, x.direction, y.direction});
      }
    }
  }
}

// Two opposed layers a phase, one rotation apart so that they share no endpoint.
Schedule torus_schedule(const Topology& topology) {
  const RingPatterns row(topology.width());
  const RingPatterns column(topology.height());
  Schedule schedule;
  for (uint32_t x_round = 0; x_round < row.rounds(); ++x_round) {
    for (uint32_t y_round = 0; y_round < column.rounds(); ++y_round) {
      for (const Direction along_y : {Direction::kPlus, Direction::kMinus}) {
        for (uint32_t rotation = 0; rotation < std::max(row.slots(), column.slots()); ++rotation) {
          Phase& phase = schedule.emplace_back();
          add_layer(topology, {x_round, y_round, Direction::kPlus, along_y, rotation}, phase);
          add_layer(topology,
                    {x_round, y_round, Direction::kMinus, reversed(along_y), rotation + 1}, phase);
        }
      }
    }
  }
  return schedule;
}

}  // namespace

bool construction_applies(const Topology& topology) {
  const uint32_t shorter = std::min(topology.width(), topology.height());
  const uint32_t longer = std::max(topology.width(), topology.height());
  return longer >= 8 && longer % 4 == 0 && (shorter == 1 || shorter % 4 == 0);
}

Schedule construct_schedule(const Topology& topology) {
  if (!construction_applies(topology)) {
    throw std::invalid_argument("the optimal construction does not apply to " + topology.name());
  }
  const bool is_ring = topology.width() == 1 || topology.height() == 1;
  return is_ring ? ring_schedule(topology) : torus_schedule(topology);
}

}  // namespace tutti
