#include "collectives/member_grid.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>

#include "collectives/card_costs.hpp"

namespace tutti {
namespace {

constexpr uint32_t kNobody = std::numeric_limits<uint32_t>::max();

// The positions that members use along one side of the fabric.
struct Axis {
  explicit Axis(const std::vector<bool>& is_used) : index_of(is_used.size()) {
    for (uint32_t position = 0; position < is_used.size(); ++position) {
      index_of[position] = static_cast<uint32_t>(used.size());
      if (is_used[position]) used.push_back(position);
    }
  }

  // Of the shortest arc that holds them all, which is what the widest gap leaves.
  uint32_t middle() const {
    const auto side = static_cast<uint32_t>(index_of.size());
    uint32_t start = used.front();
    uint32_t widest = used.front() + side - used.back();
    for (size_t index = 1; index < used.size(); ++index) {
      if (used[index] - used[index - 1] <= widest) continue;
      widest = used[index] - used[index - 1];
      start = used[index];
    }
    return (start + (side - widest) / 2) % side;
  }

  std::vector<uint32_t> index_of;
  std::vector<uint32_t> used;
};

}  // namespace

MemberGrid::MemberGrid(const Topology& topology, std::span<const uint32_t> nodes)
    : topology_(topology), nodes_(nodes.begin(), nodes.end()) {
  if (nodes.empty()) throw std::invalid_argument("a group needs a member");
  std::vector<bool> used_x(topology.width());
  std::vector<bool> used_y(topology.height());
  cells_.reserve(nodes.size());
  for (const uint32_t node : nodes) {
    if (node >= topology.node_count()) {
      throw std::invalid_argument(topology.name() + " has no node " + std::to_string(node));
    }
    cells_.push_back(topology.coordinates(node));
    used_x[cells_.back().x] = true;
    used_y[cells_.back().y] = true;
  }
  const Axis x_axis(used_x);
  const Axis y_axis(used_y);
  columns_ = static_cast<uint32_t>(x_axis.used.size());
  rows_ = static_cast<uint32_t>(y_axis.used.size());
  middle_ = {x_axis.middle(), y_axis.middle()};

  members_by_cell_.assign(size_t{columns_} * rows_, kNobody);
  for (uint32_t member = 0; member < size(); ++member) {
    Coordinates& place = cells_[member];
    place = {x_axis.index_of[place.x], y_axis.index_of[place.y]};
    uint32_t& occupant = members_by_cell_[place.y * columns_ + place.x];
    if (occupant != kNobody) {
      throw std::invalid_argument("two members are on node " + std::to_string(nodes[member]));
    }
    occupant = member;
  }
}

std::optional<uint32_t> MemberGrid::member_at(Coordinates cell) const {
  const uint32_t member = members_by_cell_[cell.y * columns_ + cell.x];
  return member == kNobody ? std::nullopt : std::optional(member);
}

std::optional<uint32_t> MemberGrid::next_member(uint32_t member, uint32_t port) const {
  Coordinates place = cells_[member];
  uint32_t& position = port < 2 ? place.x : place.y;
  const uint32_t side = port < 2 ? columns_ : rows_;
  for (uint32_t step = 1; step < side; ++step) {
    position = (position + (port % 2 == 0 ? 1 : side - 1)) % side;
    if (const auto found = member_at(place)) return found;
  }
  return {};
}

uint32_t MemberGrid::distance(uint32_t from, uint32_t to) const {
  return topology_.distance(nodes_[from], nodes_[to]) * card_costs::kHop +
         topology_.switches_between(nodes_[from], nodes_[to]) * card_costs::kSwitch;
}

uint32_t MemberGrid::centre() const {
  const uint32_t middle = topology_.node_at(middle_);
  const auto nearest = std::ranges::min_element(
      nodes_, {}, [&](uint32_t node) { return topology_.distance(node, middle); });
  return static_cast<uint32_t>(nearest - nodes_.begin());
}

}  // namespace tutti
