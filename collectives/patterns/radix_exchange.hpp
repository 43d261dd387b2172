// An allreduce along a line of members, by mixed-radix exchange: recursive doubling with any radix
// in each round, and a direct exchange when there is only one.
//
// Suits one word. When the radices multiply to less than the line's length, the line is cut into
// that many blocks of neighbours. The first of each block collects the others' values before the
// exchange, and hands them the result after it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collectives/patterns/pattern.hpp"

namespace tutti {

class RadixExchange {
 public:
  RadixExchange(uint32_t length, std::vector<uint32_t> radices);

  // The most that any position needs.
  uint32_t edge_count() const;
  uint32_t round_count() const;
  // In cycles. reach[n] is how far apart members are that lie within n places of each other.
  uint32_t latency(std::span<const uint32_t> reach) const;

  bool has_followers() const { return blocks_ < length_; }
  // How many edges append_to adds.
  uint32_t edges_at(uint32_t position) const;
  // Adds the edges and rounds of line[position]. Every member of the line must have the same number
  // of edges before.
  void append_to(Pattern& pattern, std::span<const uint32_t> line, uint32_t position) const;
  // The edge, counted from this exchange's first, by which the value at `origin` reaches another
  // position.
  uint32_t edge_from(uint32_t origin, uint32_t position) const;

 private:
  uint32_t block_start(uint32_t block) const { return block * length_ / blocks_; }
  uint32_t block_of(uint32_t position) const { return ((position + 1) * blocks_ - 1) / length_; }
  uint32_t most_followers() const { return (length_ - 1) / blocks_; }

  uint32_t length_;
  std::vector<uint32_t> radices_;
  uint32_t blocks_ = 1;
  uint32_t exchange_edges_ = 0;
};

// Every exchange worth considering for a line, within the limits. Radices rise from round to round,
// so that only the last round reaches far.
std::vector<RadixExchange> radix_exchanges(uint32_t length, PatternLimits limits);

}  // namespace tutti
