#include "runtime/card/exchange/census.hpp"

#include <algorithm>
#include <optional>

#include "runtime/card/exchange/workspace.hpp"

namespace tutti::card {
namespace {

// About what a host link carries during two vetoes and censuses.
uint64_t census_cost_bytes(uint32_t members) {
  return (uint64_t{256} << 10U) + uint64_t{2} * members * members * sizeof(uint32_t);
}

// The blocks that a member sends, or those that it receives.
struct Side {
  void add(const Card& card, std::span<const std::byte> block) {
    ++blocks;
    bytes += block.size();
    longest = std::max<uint64_t>(longest, block.size());
    is_reachable = is_reachable && (block.empty() || card.word_offset(block.data(), block.size()));
  }
  bool wants_packing(uint32_t members) const {
    return longest * blocks - bytes > std::max(census_cost_bytes(members), bytes / 8);
  }

  uint64_t blocks = 0;
  uint64_t bytes = 0;
  uint64_t longest = 0;
  bool is_reachable = true;
};

// As Packing would put them.
bool arrivals_lie_packed(const Card& card, const ExchangeBlocks& blocks, uint32_t members) {
  std::optional<uint32_t> next;
  for (uint32_t peer = 0; peer < members; ++peer) {
    const std::span<std::byte> block = blocks.incoming(peer);
    if (block.empty()) continue;
    const std::optional<uint32_t> word = card.word_offset(block.data(), block.size());
    if (!word || (next && word != next)) return false;
    next = *word + card.words_in(block.size());
  }
  return true;
}

// As the plain exchange would put them, if this member's longest is everyone's.
bool arrivals_are_even(const Card& card, const ExchangeBlocks& blocks, uint32_t members) {
  const uint32_t slice = card.words_in(blocks.longest());
  for (uint32_t peer = 0; peer + 1 < members; ++peer) {
    if (card.words_in(blocks.incoming(peer).size()) != slice) return false;
  }
  return true;
}

}  // namespace

bool may_want_packing(uint64_t longest_bytes, uint32_t members) {
  return longest_bytes * (members - 1) > census_cost_bytes(members);
}

CensusForm fill_in_census(const Card& card, const ExchangeBlocks& blocks, uint32_t rank,
                          uint32_t members) {
  const size_t words = card.words_in((members + 1) * sizeof(uint32_t));
  CensusForm form(words * card.word_bytes() / sizeof(uint32_t));
  uint32_t& flags = form[members];
  const bool lies_packed = arrivals_lie_packed(card, blocks, members);
  Side out;
  Side in;
  for (uint32_t peer = 0; peer < members; ++peer) {
    size_t bytes = blocks.outgoing(peer).size();
    // An allgather's ring needs each block in the same place on all members.
    if (peer == rank && blocks.kind() != CollectiveKind::kAllgather) {
      bytes = lies_packed ? blocks.incoming(rank).size() : 0;
    }
    form[peer] = static_cast<uint32_t>(bytes);
    if (bytes > UINT32_MAX) flags |= kIsTooLong;
    if (peer != rank && blocks.sends_to(peer)) out.add(card, blocks.outgoing(peer));
    if (peer != rank && blocks.hears_from(peer)) in.add(card, blocks.incoming(peer));
  }
  const bool spares_copies = lies_packed && in.bytes > census_cost_bytes(members) &&
                             !arrivals_are_even(card, blocks, members);
  if (spares_copies || out.wants_packing(members) || in.wants_packing(members)) {
    flags |= kWantsPacking;
  }
  const uint64_t source_bytes = blocks.sends_one_block() ? out.longest : out.bytes;
  const uint64_t staged = (out.is_reachable && !blocks.overwrites_source() ? 0 : source_bytes) +
                          (lies_packed ? 0 : in.bytes);
  if (rounds_to_stage(staged) > 1) flags |= kWantsRounds;
  return form;
}

bool Census::anyone(CensusFlag flag) const {
  for (uint32_t member = 0; member < members; ++member) {
    if ((form_of(member)[members] & flag) != 0) return true;
  }
  return false;
}

irregular::Matrix Census::bytes() const {
  irregular::Matrix matrix(members);
  for (uint32_t from = 0; from < members; ++from) {
    const std::span<const uint32_t> form = form_of(from);
    for (uint32_t to = 0; to < members; ++to) matrix.at(from, to) = form[to];
  }
  return matrix;
}

}  // namespace tutti::card
