// What one member knows of a group: who is in it, its pattern and its trees.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collectives/patterns/pattern_plan.hpp"
#include "collectives/trees/tree_planner.hpp"
#include "runtime/card/card.hpp"
#include "runtime/card/group_member.hpp"

namespace tutti::card {

class GroupPlan {
 public:
  // Throws std::invalid_argument.
  GroupPlan(const Card& card, std::span<const GroupMember> members, uint32_t rank);

  uint32_t size() const { return static_cast<uint32_t>(members_.size()); }
  uint32_t rank() const { return rank_; }
  uint32_t slot() const { return members_[rank_].ticket.slot; }
  // As hls::peer describes it. `edge` is that member's number for the edge to this one.
  uint32_t peer(uint32_t member, uint32_t edge) const;

  // What puts the pattern in the card's group table.
  std::vector<RegisterWrite> table_writes() const;
  uint32_t source_edge(uint32_t root) const { return patterns_.source_edge(rank_, root); }
  TreePlanner& trees() { return trees_; }

 private:
  GroupPlan(const Card& card, std::span<const GroupMember> members, uint32_t rank,
            const MemberGrid& grid);

  const Card& card_;
  std::vector<GroupMember> members_;
  uint32_t rank_;
  PatternPlan patterns_;
  TreePlanner trees_;
};

RegisterWrite group_write(hls::GroupAction action, GroupTicket ticket);

}  // namespace tutti::card
