// Chooses a group's small-message pattern. Every member computes the same plan by itself.
//
// Members that form a product of columns and rows exchange along their row and then their column,
// so a value crosses the network's diameter only once. Any other set forms a single line along a
// Hilbert curve, which keeps the early rounds among nearby members. The cards of a fat tree are one
// row, in which the early rounds stay within a leaf.
#pragma once

#include <cstdint>
#include <vector>

#include "collectives/member_grid.hpp"
#include "collectives/patterns/pattern.hpp"
#include "collectives/patterns/radix_exchange.hpp"

namespace tutti {

class PatternPlan {
 public:
  // Throws std::invalid_argument if no pattern fits the limits. With 32 edges and 8 rounds, one
  // fits any group on any fabric.
  PatternPlan(const MemberGrid& grid, PatternLimits limits);

  // It has at least one round.
  Pattern pattern(uint32_t member) const;
  // The edge by which the root's value first reaches another member: all that a broadcast waits
  // for.
  uint32_t source_edge(uint32_t member, uint32_t root) const;
  // Whether, on every member, the values that come before its own in the rounds are those of the
  // lower ranks, each once. Their fold is then an exclusive scan.
  bool finds_prefixes() const;

 private:
  // Tries the members as a table with `columns` in a row.
  bool arrange(const MemberGrid& grid, std::vector<uint32_t> table, uint32_t columns,
               PatternLimits limits);
  std::vector<uint32_t> row(uint32_t index) const;
  std::vector<uint32_t> column(uint32_t index) const;

  std::vector<uint32_t> table_;
  uint32_t columns_ = 0;
  std::vector<Coordinates> places_;
  RadixExchange along_row_{1, {}};
  RadixExchange along_column_{1, {}};
};

}  // namespace tutti
