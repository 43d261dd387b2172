// What one member knows of a group: who is in it, its pattern, its trees and its ring.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collectives/patterns/pattern_plan.hpp"
#include "collectives/trees/tree_planner.hpp"
#include "runtime/card/card.hpp"
#include "runtime/card/exchange/irregular_plan.hpp"
#include "runtime/card/exchange/switched_plan.hpp"
#include "runtime/card/group_member.hpp"

namespace tutti::card {

class GroupPlan {
 public:
  // Throws std::invalid_argument.
  GroupPlan(const Card& card, std::span<const uint32_t> nodes, uint32_t rank);

  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }
  // Whether the group has every card of a ring or torus, as its schedule needs.
  bool spans_fabric() const {
    return size() == card_.topology().node_count() && card_.topology().switched() == nullptr;
  }
  uint32_t rank() const { return rank_; }
  GroupTicket ticket() const { return own_; }
  uint32_t slot() const { return own_.slot; }

  void set_ticket(uint32_t member, GroupTicket ticket);
  // Every member's, packed, and zero where unknown: so an allreduce's sum shares them.
  std::span<std::byte> tickets() { return std::as_writable_bytes(std::span(tickets_)); }
  // As hls::peer describes it. `edge` is that member's number for the edge to this one.
  uint32_t peer(uint32_t member, uint32_t edge) const;

  // What puts the pattern in the card's group table.
  std::vector<RegisterWrite> table_writes() const;
  uint32_t source_edge(uint32_t root) const { return patterns_.source_edge(rank_, root); }
  bool pattern_finds_prefixes() const { return patterns_.finds_prefixes(); }
  TreePlanner& trees() { return trees_; }
  // The ranks in the order of their nodes. On a whole torus, or on a fat tree, no two steps of this
  // ring share a cable.
  const std::vector<uint32_t>& ring() const { return ring_; }
  uint32_t along_ring(uint32_t steps) const { return ring_[(ring_place_ + steps) % size()]; }
  // On a fat tree. It names members by their places in ring().
  const Itinerary& itinerary(ExchangeMethod method) {
    return switched_.itinerary(card_.topology(), nodes_, ring_place_, method);
  }

  // For the group's next command.
  QueuePlace take_place() { return {slot(), commands_++}; }
  // The longest block of the last exchange whose sizes the members had to compare.
  uint32_t expected_block_words() const { return expected_block_words_; }
  void expect_block_words(uint32_t words) { expected_block_words_ = words; }
  IrregularPlans& irregular_plans() { return irregular_plans_; }
  irregular::Paths paths() const { return {card_.topology(), nodes_}; }

 private:
  GroupPlan(const Card& card, std::span<const uint32_t> nodes, uint32_t rank,
            const MemberGrid& grid);

  const Card& card_;
  std::vector<uint32_t> nodes_;
  uint32_t rank_;
  GroupTicket own_;
  std::vector<uint16_t> tickets_;
  PatternPlan patterns_;
  TreePlanner trees_;
  std::vector<uint32_t> ring_;
  uint32_t ring_place_ = 0;
  SwitchedPlan switched_;
  uint32_t commands_ = 0;
  uint32_t expected_block_words_ = 0;
  IrregularPlans irregular_plans_;
};

RegisterWrite group_write(hls::GroupAction action, GroupTicket ticket);

}  // namespace tutti::card
