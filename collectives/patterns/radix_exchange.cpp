#include "collectives/patterns/radix_exchange.hpp"

#include <utility>

#include "collectives/card_costs.hpp"

namespace tutti {
namespace {

uint32_t edge_mask(uint32_t first, uint32_t count) {
  return static_cast<uint32_t>(((uint64_t{1} << count) - 1) << first);
}

// A member has no edge to its own digit.
uint32_t edge_to_digit(uint32_t digit, uint32_t own_digit) {
  return digit < own_digit ? digit : digit - 1;
}

uint32_t round_latency(uint32_t distance, uint32_t peers) {
  return distance + card_costs::kRound + peers * (card_costs::kSend + card_costs::kFold);
}

void extend(std::vector<uint32_t>& radices, uint32_t blocks, uint32_t edges, uint32_t length,
            PatternLimits limits, std::vector<RadixExchange>& found) {
  // With half as many blocks or fewer, another round of radix 2 fits and is cheaper.
  if (2 * blocks > length) {
    RadixExchange exchange(length, radices);
    if (exchange.edge_count() <= limits.edges && exchange.round_count() <= limits.rounds) {
      found.push_back(std::move(exchange));
    }
    return;
  }
  if (radices.size() == limits.rounds) return;
  for (uint32_t radix = radices.empty() ? 2 : radices.back();
       blocks * radix <= length && edges + radix - 1 <= limits.edges; ++radix) {
    radices.push_back(radix);
    extend(radices, blocks * radix, edges + radix - 1, length, limits, found);
    radices.pop_back();
  }
}

}  // namespace

RadixExchange::RadixExchange(uint32_t length, std::vector<uint32_t> radices)
    : length_(length), radices_(std::move(radices)) {
  for (const uint32_t radix : radices_) {
    blocks_ *= radix;
    exchange_edges_ += radix - 1;
  }
}

uint32_t RadixExchange::edge_count() const {
  return exchange_edges_ + most_followers();
}

uint32_t RadixExchange::round_count() const {
  return static_cast<uint32_t>(radices_.size()) + (has_followers() ? 2 : 0);
}

uint32_t RadixExchange::latency(std::span<const uint32_t> reach) const {
  const uint32_t followers = most_followers();
  uint32_t cycles = followers == 0 ? 0 : 2 * round_latency(reach[followers], followers);
  uint32_t stride = 1;
  for (const uint32_t radix : radices_) {
    const uint32_t places = (stride * (radix - 1) * length_ + blocks_ - 1) / blocks_;
    cycles += round_latency(reach[places], radix - 1);
    stride *= radix;
  }
  return cycles;
}

uint32_t RadixExchange::edges_at(uint32_t position) const {
  const uint32_t block = block_of(position);
  if (position != block_start(block)) return 1;
  return exchange_edges_ + block_start(block + 1) - position - 1;
}

void RadixExchange::append_to(Pattern& pattern, std::span<const uint32_t> line,
                              uint32_t position) const {
  const auto first_edge = static_cast<uint32_t>(pattern.edges.size());
  const uint32_t first_follower_edge = first_edge + exchange_edges_;
  const uint32_t block = block_of(position);
  const uint32_t leader = block_start(block);
  if (position != leader) {
    pattern.edges.push_back({line[leader], first_follower_edge + position - leader - 1});
    const uint32_t mask = edge_mask(first_edge, 1);
    pattern.rounds.push_back({.send_mask = mask, .wait_mask = mask, .drops_own = true});
    return;
  }

  const uint32_t followers = block_start(block + 1) - leader - 1;
  const uint32_t follower_mask = edge_mask(first_follower_edge, followers);
  if (followers > 0) pattern.rounds.push_back({.wait_mask = follower_mask});

  uint32_t stride = 1;
  for (const uint32_t radix : radices_) {
    const auto round_edge = static_cast<uint32_t>(pattern.edges.size());
    const uint32_t own_digit = block / stride % radix;
    for (uint32_t digit = 0; digit < radix; ++digit) {
      if (digit == own_digit) continue;
      const uint32_t peer_block = block - own_digit * stride + digit * stride;
      pattern.edges.push_back(
          {line[block_start(peer_block)], round_edge + edge_to_digit(own_digit, digit)});
    }
    const uint32_t mask = edge_mask(round_edge, radix - 1);
    pattern.rounds.push_back({mask, mask, round_edge + own_digit});
    stride *= radix;
  }

  for (uint32_t follower = 1; follower <= followers; ++follower) {
    pattern.edges.push_back({line[leader + follower], first_edge});
  }
  if (followers > 0) pattern.rounds.push_back({.send_mask = follower_mask});
}

uint32_t RadixExchange::edge_from(uint32_t origin, uint32_t position) const {
  uint32_t block = block_of(position);
  uint32_t origin_block = block_of(origin);
  if (position != block_start(block)) return 0;
  if (origin_block == block) return exchange_edges_ + origin - position - 1;
  // The value arrives in the last round in which the two blocks' digits differ.
  uint32_t edge = 0;
  uint32_t round_edge = 0;
  for (const uint32_t radix : radices_) {
    if (origin_block % radix != block % radix) {
      edge = round_edge + edge_to_digit(origin_block % radix, block % radix);
    }
    block /= radix;
    origin_block /= radix;
    round_edge += radix - 1;
  }
  return edge;
}

std::vector<RadixExchange> radix_exchanges(uint32_t length, PatternLimits limits) {
  std::vector<RadixExchange> found;
  std::vector<uint32_t> radices;
  extend(radices, 1, 0, length, limits, found);
  return found;
}

}  // namespace tutti
