// What one member of an exchange sends to each of the others, and receives from each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/card/collective.hpp"

namespace tutti::card {

class ExchangeBlocks {
 public:
  // The collective must outlive this.
  ExchangeBlocks(const Collective& collective, uint32_t rank, uint32_t members)
      : collective_(collective), rank_(rank), members_(members) {}

  CollectiveKind kind() const { return collective_.kind; }
  // Whether a block goes that way, empty or not. The member's own counts.
  bool sends_to(uint32_t peer) const { return goes(rank_, peer); }
  bool hears_from(uint32_t peer) const { return goes(peer, rank_); }
  // These are empty where none goes.
  std::span<const std::byte> outgoing(uint32_t peer) const;
  std::span<std::byte> incoming(uint32_t peer) const;

  bool sends_one_block() const;
  bool receives_one_block() const { return kind() == CollectiveKind::kScatter; }
  // Arrivals would overwrite blocks that have yet to leave.
  bool overwrites_source() const;

  // Of the blocks that cross the network here.
  size_t longest() const;
  // Whether longest() is the same on all members.
  bool all_know_longest() const;

 private:
  bool goes(uint32_t from, uint32_t to) const;

  const Collective& collective_;
  uint32_t rank_;
  uint32_t members_;
};

}  // namespace tutti::card
