#include "collectives/patterns/pattern_plan.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

namespace tutti {
namespace {

// `side` is a power of two.
uint32_t hilbert_index(Coordinates cell, uint32_t side) {
  uint32_t index = 0;
  for (uint32_t half = side / 2; half > 0; half /= 2) {
    const bool right = (cell.x & half) != 0;
    const bool upper = (cell.y & half) != 0;
    const uint32_t quadrant = (right ? 3U : 0U) ^ (upper ? 1U : 0U);
    index += quadrant * half * half;
    if (upper) continue;
    if (right) cell = {side - 1 - cell.x, side - 1 - cell.y};
    std::swap(cell.x, cell.y);
  }
  return index;
}

template <class Key>
std::vector<uint32_t> members_sorted_by(const MemberGrid& grid, const Key& key_of_cell) {
  std::vector<uint32_t> keys(grid.size());
  std::vector<uint32_t> members(grid.size());
  std::iota(members.begin(), members.end(), 0);
  for (const uint32_t member : members) keys[member] = key_of_cell(grid.cell(member));
  std::ranges::sort(members, {}, [&](uint32_t member) { return keys[member]; });
  return members;
}

struct Candidate {
  RadixExchange exchange;
  uint32_t latency;
};

// Distances from the line's first member stand for those from any other.
std::vector<Candidate> candidates(const MemberGrid& grid, const std::vector<uint32_t>& line,
                                  PatternLimits limits) {
  std::vector<uint32_t> reach(line.size());
  for (size_t places = 1; places < line.size(); ++places) {
    reach[places] = std::max(reach[places - 1], grid.distance(line.front(), line[places]));
  }
  std::vector<Candidate> found;
  for (RadixExchange& exchange : radix_exchanges(static_cast<uint32_t>(line.size()), limits)) {
    const uint32_t latency = exchange.latency(reach);
    found.push_back({std::move(exchange), latency});
  }
  return found;
}

}  // namespace

PatternPlan::PatternPlan(const MemberGrid& grid, PatternLimits limits) {
  if (limits.edges > std::numeric_limits<uint32_t>::digits || limits.rounds == 0) {
    throw std::invalid_argument("a pattern has at most 32 edges, and at least one round");
  }
  const auto by_rows = [&](Coordinates cell) { return cell.y * grid.columns() + cell.x; };
  if (grid.is_product() &&
      arrange(grid, members_sorted_by(grid, by_rows), grid.columns(), limits)) {
    return;
  }
  const uint32_t side = std::bit_ceil(std::max(grid.columns(), grid.rows()));
  const auto by_curve = [&](Coordinates cell) { return hilbert_index(cell, side); };
  if (!arrange(grid, members_sorted_by(grid, by_curve), grid.size(), limits)) {
    throw std::invalid_argument("no pattern for " + std::to_string(grid.size()) + " members fits " +
                                std::to_string(limits.edges) + " edges and " +
                                std::to_string(limits.rounds) + " rounds");
  }
}

bool PatternPlan::arrange(const MemberGrid& grid, std::vector<uint32_t> table, uint32_t columns,
                          PatternLimits limits) {
  table_ = std::move(table);
  columns_ = columns;
  places_.resize(table_.size());
  for (uint32_t index = 0; index < table_.size(); ++index) {
    places_[table_[index]] = {index % columns, index / columns};
  }

  constexpr uint32_t kNever = std::numeric_limits<uint32_t>::max();
  uint32_t best = kNever;
  const std::vector<Candidate> for_column = candidates(grid, column(0), limits);
  for (const Candidate& first : candidates(grid, row(0), limits)) {
    for (const Candidate& second : for_column) {
      if (first.latency + second.latency >= best ||
          first.exchange.edge_count() + second.exchange.edge_count() > limits.edges ||
          first.exchange.round_count() + second.exchange.round_count() > limits.rounds) {
        continue;
      }
      best = first.latency + second.latency;
      along_row_ = first.exchange;
      along_column_ = second.exchange;
    }
  }
  return best != kNever;
}

std::vector<uint32_t> PatternPlan::row(uint32_t index) const {
  const auto first = table_.begin() + static_cast<ptrdiff_t>(index) * columns_;
  return {first, first + columns_};
}

std::vector<uint32_t> PatternPlan::column(uint32_t index) const {
  std::vector<uint32_t> members;
  for (size_t at = index; at < table_.size(); at += columns_) members.push_back(table_[at]);
  return members;
}

Pattern PatternPlan::pattern(uint32_t member) const {
  const Coordinates place = places_.at(member);
  Pattern result;
  along_row_.append_to(result, row(place.y), place.x);
  along_column_.append_to(result, column(place.x), place.y);
  if (result.rounds.empty()) result.rounds.emplace_back();
  return result;
}

bool PatternPlan::finds_prefixes() const {
  return std::ranges::is_sorted(table_) && !along_row_.has_followers() &&
         !along_column_.has_followers();
}

uint32_t PatternPlan::source_edge(uint32_t member, uint32_t root) const {
  if (member == root) throw std::invalid_argument("a broadcast's root has no source edge");
  const Coordinates place = places_.at(member);
  const Coordinates origin = places_.at(root);
  if (place.y == origin.y) return along_row_.edge_from(origin.x, place.x);
  return along_row_.edges_at(place.x) + along_column_.edge_from(origin.y, place.y);
}

}  // namespace tutti
