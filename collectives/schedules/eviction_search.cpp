// Local search over partial schedules, for shapes that the construction in the manner of Hinrichs
// et al. does not cover. The last phase is dissolved. Each homeless message moves in where it
// evicts the least weight, and grows heavier, so those that are hard to place end up staying put.
//
// Every member of a group must get the same result: hence no clock, no floating point, and no
// random distribution from the standard library. Scratch: 4 bytes a resource a phase.
#include "collectives/schedules/eviction_search.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "collectives/schedules/routes.hpp"

namespace tutti {
namespace {

// The budget. The first limit ends the search on small fabrics, the second on large ones.
constexpr uint64_t kStepsPerMessage = 40;
constexpr uint64_t kMaxCellsRead = 200'000'000;

// Phases are priced this many at a time, in loops of a fixed length that compilers vectorise.
constexpr size_t kLanes = 16;
constexpr uint32_t kNowhere = UINT32_MAX;
constexpr uint16_t kMaxWeight = UINT16_MAX;

// Knuth's MMIX linear congruential generator.
class Generator {
 public:
  uint32_t below(size_t limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<uint32_t>((state_ >> 32) * limit >> 32);
  }

 private:
  uint64_t state_ = 1;
};

struct Tenant {
  std::vector<ScheduledMessage> routes;
  ScheduledMessage route;
  uint32_t phase = kNowhere;
  uint16_t weight = 0;
};

// Who holds one resource in kLanes phases. A free cell weighs nothing.
struct Cells {
  std::array<uint16_t, kLanes> holder{};  // the tenant's index plus one, or zero
  std::array<uint16_t, kLanes> weight{};
};

struct Move {
  ScheduledMessage route;
  uint32_t phase = kNowhere;
  uint32_t price = UINT32_MAX;
};

class EvictionSearch {
 public:
  EvictionSearch(const Topology& topology, const Schedule& schedule)
      : topology_(topology),
        phases_(static_cast<uint32_t>(schedule.size())),
        blocks_((phases_ + kLanes - 1) / kLanes, std::vector<Cells>(resource_count(topology))) {
    for (uint32_t phase = 0; phase < phases_; ++phase) {
      for (const ScheduledMessage& message : schedule[phase]) {
        Tenant& tenant = tenants_.emplace_back();
        tenant.routes = shortest_routes(topology, message.source, message.destination);
        tenant.weight =
            static_cast<uint16_t>(topology.distance(message.source, message.destination));
        move_in(static_cast<uint32_t>(tenants_.size() - 1), message, phase);
      }
    }
  }

  // False if the budget ran out first, which leaves messages homeless.
  bool remove_phase() {
    --phases_;
    for (uint32_t index = 0; index < tenants_.size(); ++index) {
      if (tenants_[index].phase == phases_) evict(index);
    }
    while (!homeless_.empty()) {
      if (steps_ >= kStepsPerMessage * tenants_.size() || cells_read_ >= kMaxCellsRead)
        return false;
      step();
    }
    return true;
  }

  Schedule schedule() const {
    Schedule phases(phases_);
    for (const Tenant& tenant : tenants_) phases[tenant.phase].push_back(tenant.route);
    return phases;
  }

 private:
  void step() {
    ++steps_;
    std::swap(homeless_[generator_.below(homeless_.size())], homeless_.back());
    const uint32_t index = homeless_.back();
    Tenant& tenant = tenants_[index];
    const Move move = cheapest_move(tenant);
    homeless_.pop_back();
    if (tenant.weight < kMaxWeight) ++tenant.weight;
    move_in(index, move.route, move.phase);
  }

  Move cheapest_move(const Tenant& tenant) {
    Move best;
    uint32_t ties = 0;
    for (const ScheduledMessage& route : tenant.routes) {
      list_resources(topology_, route, wanted_);
      cells_read_ += wanted_.size() * phases_;
      for (uint32_t first = 0; first < phases_; first += kLanes) {
        const auto prices = price_block(blocks_[first / kLanes]);
        for (uint32_t lane = 0; lane < kLanes; ++lane) {
          const uint32_t phase = first + lane;
          if (prices[lane] > best.price || phase >= phases_) continue;
          ties = prices[lane] < best.price ? 1 : ties + 1;
          if (ties == 1 || generator_.below(ties) == 0) best = {route, phase, prices[lane]};
        }
      }
    }
    return best;
  }

  // The weight that holds wanted_ in each phase. A tenant counts once for each shared stretch.
  std::array<uint32_t, kLanes> price_block(const std::vector<Cells>& block) const {
    std::array<uint32_t, kLanes> prices{};
    std::array<uint16_t, kLanes> previous{};
    for (const uint32_t resource : wanted_) {
      const Cells& cells = block[resource];
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const uint16_t mask = cells.holder[lane] == previous[lane] ? 0 : UINT16_MAX;
        prices[lane] += static_cast<uint16_t>(cells.weight[lane] & mask);
      }
      previous = cells.holder;
    }
    return prices;
  }

  void move_in(uint32_t index, const ScheduledMessage& route, uint32_t phase) {
    list_resources(topology_, route, wanted_);
    Tenant& tenant = tenants_[index];
    for (const uint32_t resource : wanted_) {
      Cells& cells = blocks_[phase / kLanes][resource];
      uint16_t& holder = cells.holder[phase % kLanes];
      if (holder != 0) evict(holder - 1U);
      holder = static_cast<uint16_t>(index + 1);
      cells.weight[phase % kLanes] = tenant.weight;
    }
    tenant.route = route;
    tenant.phase = phase;
  }

  void evict(uint32_t index) {
    Tenant& tenant = tenants_[index];
    const uint32_t phase = std::exchange(tenant.phase, kNowhere);
    list_resources(topology_, tenant.route, vacated_);
    for (const uint32_t resource : vacated_) {
      Cells& cells = blocks_[phase / kLanes][resource];
      cells.holder[phase % kLanes] = 0;
      cells.weight[phase % kLanes] = 0;
    }
    homeless_.push_back(index);
  }

  const Topology& topology_;
  uint32_t phases_;
  std::vector<std::vector<Cells>> blocks_;  // [phase / kLanes][resource]
  std::vector<Tenant> tenants_;
  std::vector<uint32_t> homeless_;
  std::vector<uint32_t> wanted_;
  std::vector<uint32_t> vacated_;
  Generator generator_;
  uint64_t steps_ = 0;
  uint64_t cells_read_ = 0;
};

}  // namespace

Schedule shorten_schedule(const Topology& topology, const Schedule& schedule, size_t target) {
  if (topology.node_count() * (topology.node_count() - 1) > UINT16_MAX) {
    throw std::invalid_argument("the search cannot number the messages of " + topology.name());
  }
  EvictionSearch search(topology, schedule);
  Schedule shortest = schedule;
  while (shortest.size() > std::max<size_t>(target, 1) && search.remove_phase()) {
    shortest = search.schedule();
  }
  return shortest;
}

}  // namespace tutti
