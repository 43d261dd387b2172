#include "collectives/trees/chain.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tutti {
namespace {

// Snakes through all columns but the first, and returns along that one. After an odd number of rows
// the snake ends on the far side, from where the torus wraps around.
std::vector<uint32_t> snake(const MemberGrid& grid, bool transposed) {
  const uint32_t columns = transposed ? grid.rows() : grid.columns();
  const uint32_t rows = transposed ? grid.columns() : grid.rows();
  std::vector<uint32_t> cycle;
  cycle.reserve(grid.size());
  const auto visit = [&](uint32_t column, uint32_t row) {
    const Coordinates cell = transposed ? Coordinates{row, column} : Coordinates{column, row};
    if (const auto member = grid.member_at(cell)) cycle.push_back(*member);
  };
  for (uint32_t row = 0; row < rows; ++row) {
    for (uint32_t step = 1; step < columns; ++step) {
      visit(row % 2 == 0 ? step : columns - step, row);
    }
  }
  for (uint32_t row = rows; row-- > 0;) visit(0, row);
  return cycle;
}

// Element n is the length of the step that ends at cycle[n].
std::vector<uint32_t> step_lengths(const MemberGrid& grid, const std::vector<uint32_t>& cycle) {
  std::vector<uint32_t> lengths;
  lengths.reserve(cycle.size());
  uint32_t previous = cycle.back();
  for (const uint32_t member : cycle) {
    lengths.push_back(grid.distance(std::exchange(previous, member), member));
  }
  return lengths;
}

uint32_t total_length(const MemberGrid& grid, const std::vector<uint32_t>& cycle) {
  const std::vector<uint32_t> lengths = step_lengths(grid, cycle);
  return std::accumulate(lengths.begin(), lengths.end(), 0U);
}

}  // namespace

std::vector<uint32_t> member_cycle(const MemberGrid& grid) {
  std::vector<uint32_t> cycle = snake(grid, false);
  std::vector<uint32_t> other = snake(grid, true);
  if (total_length(grid, other) < total_length(grid, cycle)) cycle = std::move(other);
  const std::vector<uint32_t> lengths = step_lengths(grid, cycle);
  std::ranges::rotate(cycle, cycle.begin() + (std::ranges::max_element(lengths) - lengths.begin()));
  return cycle;
}

Tree chain_from(const std::vector<uint32_t>& cycle, uint32_t root) {
  Tree tree{cycle, std::vector<uint32_t>(cycle.size())};
  std::ranges::rotate(tree.order, std::ranges::find(tree.order, root));
  uint32_t previous = root;
  for (const uint32_t member : tree.order) tree.parents[member] = std::exchange(previous, member);
  return tree;
}

}  // namespace tutti
