#include "runtime/card/group_plan.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "collectives/card_costs.hpp"

namespace tutti::card {
namespace {

// collectives/ cannot include the card's headers, so it repeats these.
static_assert(kMaxTreeChildren <= hls::kMaxChildren);
static_assert(card_costs::kFrameWords == hls::kFrameWords);

constexpr uint32_t kTicketsInASummand = sizeof(uint64_t) / sizeof(uint16_t);

MemberGrid grid_of(const Card& card, std::span<const uint32_t> nodes, uint32_t rank) {
  if (rank >= nodes.size() || nodes[rank] != card.node()) {
    throw std::invalid_argument("a group must have this card at this member's rank");
  }
  return {card.topology(), std::vector(nodes.begin(), nodes.end())};
}

}  // namespace

GroupPlan::GroupPlan(const Card& card, std::span<const uint32_t> nodes, uint32_t rank)
    : GroupPlan(card, nodes, rank, grid_of(card, nodes, rank)) {}

GroupPlan::GroupPlan(const Card& card, std::span<const uint32_t> nodes, uint32_t rank,
                     const MemberGrid& grid)
    : card_(card),
      nodes_(nodes.begin(), nodes.end()),
      rank_(rank),
      tickets_((size() + kTicketsInASummand - 1) / kTicketsInASummand * kTicketsInASummand),
      patterns_(grid, {hls::kMaxEdges, hls::kMaxRounds}),
      trees_(grid, rank),
      ring_(size()) {
  std::iota(ring_.begin(), ring_.end(), 0);
  std::ranges::sort(ring_, {}, [&](uint32_t member) { return nodes_[member]; });
  ring_place_ = static_cast<uint32_t>(std::ranges::find(ring_, rank) - ring_.begin());
}

void GroupPlan::set_ticket(uint32_t member, GroupTicket ticket) {
  if (member == rank_) own_ = ticket;
  tickets_[member] = static_cast<uint16_t>(hls::group::kSlot.put(ticket.slot) |
                                           hls::group::kGeneration.put(ticket.generation));
}

uint32_t GroupPlan::peer(uint32_t member, uint32_t edge) const {
  using namespace hls;
  return static_cast<uint32_t>(peer::kNode.put(card_.address_of(nodes_[member])) |
                               peer::kSlot.put(group::kSlot.get(tickets_[member])) |
                               peer::kGeneration.put(group::kGeneration.get(tickets_[member])) |
                               peer::kEdge.put(edge));
}

std::vector<RegisterWrite> GroupPlan::table_writes() const {
  using namespace hls;
  const tutti::Pattern pattern = patterns_.pattern(rank_);
  std::vector writes{group_write(GroupAction::kSelect, own_)};
  for (uint32_t edge = 0; edge < pattern.edges.size(); ++edge) {
    writes.push_back(
        {reg::kEdges + 4 * edge, peer(pattern.edges[edge].peer, pattern.edges[edge].peer_edge)});
  }
  for (uint32_t index = 0; index < pattern.rounds.size(); ++index) {
    const PatternRound& round = pattern.rounds[index];
    const uint32_t base = reg::kRounds + index * reg::kRoundBytes;
    writes.push_back({base + reg::kRoundSend, round.send_mask});
    writes.push_back({base + reg::kRoundWait, round.wait_mask});
    writes.push_back(
        {base + reg::kRoundOrder, round_order::kOwnPosition.put(round.own_position) |
                                      round_order::kDropsOwn.put(round.drops_own) |
                                      round_order::kLast.put(index + 1 == pattern.rounds.size())});
  }
  return writes;
}

RegisterWrite group_write(hls::GroupAction action, GroupTicket ticket) {
  return {hls::reg::kGroup, hls::group::kAction.put(static_cast<uint32_t>(action)) |
                                hls::group::kSlot.put(ticket.slot) |
                                hls::group::kGeneration.put(ticket.generation)};
}

}  // namespace tutti::card
