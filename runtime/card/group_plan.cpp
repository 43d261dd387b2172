#include "runtime/card/group_plan.hpp"

#include <stdexcept>

#include "collectives/card_costs.hpp"

namespace tutti::card {
namespace {

// collectives/ cannot include the card's headers, so it repeats these.
static_assert(kMaxTreeChildren <= hls::kMaxChildren);
static_assert(card_costs::kFrameWords == hls::kFrameWords);

MemberGrid grid_of(const Card& card, std::span<const GroupMember> members, uint32_t rank) {
  if (rank >= members.size() || members[rank].node != card.node()) {
    throw std::invalid_argument("a group must have this card at this member's rank");
  }
  std::vector<uint32_t> nodes;
  nodes.reserve(members.size());
  for (const GroupMember& member : members) nodes.push_back(member.node);
  return {card.topology(), nodes};
}

}  // namespace

GroupPlan::GroupPlan(const Card& card, std::span<const GroupMember> members, uint32_t rank)
    : GroupPlan(card, members, rank, grid_of(card, members, rank)) {}

GroupPlan::GroupPlan(const Card& card, std::span<const GroupMember> members, uint32_t rank,
                     const MemberGrid& grid)
    : card_(card),
      members_(members.begin(), members.end()),
      rank_(rank),
      patterns_(grid, {hls::kMaxEdges, hls::kMaxRounds}),
      trees_(grid, rank) {}

uint32_t GroupPlan::peer(uint32_t member, uint32_t edge) const {
  const auto& [node, ticket] = members_[member];
  return static_cast<uint32_t>(
      hls::peer::kNode.put(card_.address_of(node)) | hls::peer::kSlot.put(ticket.slot) |
      hls::peer::kGeneration.put(ticket.generation) | hls::peer::kEdge.put(edge));
}

std::vector<RegisterWrite> GroupPlan::table_writes() const {
  using namespace hls;
  const tutti::Pattern pattern = patterns_.pattern(rank_);
  std::vector writes{group_write(GroupAction::kSelect, members_[rank_].ticket)};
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
