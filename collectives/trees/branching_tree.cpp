#include "collectives/trees/branching_tree.hpp"

#include <array>
#include <functional>
#include <limits>
#include <queue>
#include <utility>
#include <vector>

#include "collectives/card_costs.hpp"

namespace tutti {
namespace {

constexpr uint32_t kNever = std::numeric_limits<uint32_t>::max();
constexpr auto kLevelCycles =
    static_cast<uint32_t>(card_costs::tree_level(card_costs::kFrameWords));

// By the port that a member was reached through: straight on, then left, right and back. Turning
// the same way everywhere fills the plane like a pinwheel, with few members enclosed.
constexpr std::array<std::array<uint32_t, Topology::kPorts>, Topology::kPorts> kPortOrder{
    {{0, 2, 3, 1}, {1, 3, 2, 0}, {2, 1, 0, 3}, {3, 0, 1, 2}}};

class Growth {
 public:
  Growth(const MemberGrid& grid, uint32_t max_children)
      : grid_(grid), arrivals_(grid.size(), kNever), room_(grid.size(), max_children) {
    tree_.parents.resize(grid.size());
  }

  Tree grow(uint32_t root) && {
    add({.parent = root, .child = root});
    while (tree_.order.size() < grid_.size()) {
      const Offer offer = offers_.empty() ? offer_to_straggler() : take_offer();
      if (arrivals_[offer.child] != kNever || room_[offer.parent] == 0) continue;
      --room_[offer.parent];
      add(offer);
    }
    return std::move(tree_);
  }

 private:
  struct Offer {
    uint32_t arrival = 0;
    uint32_t sequence = 0;  // Settles ties alike on every member, whatever its standard library.
    uint32_t parent = 0;
    uint32_t child = 0;
    uint32_t port = 0;

    bool operator>(const Offer& other) const {
      return arrival != other.arrival ? arrival > other.arrival : sequence > other.sequence;
    }
  };

  uint32_t arrival_from(uint32_t parent, uint32_t child) const {
    return arrivals_[parent] + kLevelCycles + grid_.distance(parent, child);
  }

  void add(const Offer& accepted) {
    const uint32_t member = accepted.child;
    arrivals_[member] = accepted.arrival;
    tree_.parents[member] = accepted.parent;
    tree_.order.push_back(member);
    for (const uint32_t port : kPortOrder[accepted.port]) {
      const auto next = grid_.next_member(member, port);
      if (!next || arrivals_[*next] != kNever) continue;
      offers_.push({arrival_from(member, *next), offer_count_++, member, *next, port});
    }
  }

  Offer take_offer() {
    const Offer offer = offers_.top();
    offers_.pop();
    return offer;
  }

  // For the member nearest to the root of those left out. A leaf always has room for it.
  Offer offer_to_straggler() const {
    Offer offer{.arrival = kNever};
    uint32_t nearest = kNever;
    for (uint32_t member = 0; member < grid_.size(); ++member) {
      if (arrivals_[member] != kNever) continue;
      const uint32_t distance = grid_.distance(tree_.order.front(), member);
      if (distance >= nearest) continue;
      nearest = distance;
      offer.child = member;
    }
    for (const uint32_t parent : tree_.order) {
      if (room_[parent] == 0 || arrival_from(parent, offer.child) >= offer.arrival) continue;
      offer.arrival = arrival_from(parent, offer.child);
      offer.parent = parent;
    }
    return offer;
  }

  const MemberGrid& grid_;
  Tree tree_;
  std::vector<uint32_t> arrivals_;
  std::vector<uint32_t> room_;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
  uint32_t offer_count_ = 0;
};

}  // namespace

Tree branching_tree(const MemberGrid& grid, uint32_t root, uint32_t max_children) {
  return Growth(grid, max_children).grow(root);
}

}  // namespace tutti
