// What the card does for one command of an exchange, by each method.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collectives/exchange_method.hpp"
#include "runtime/card/exchange/workspace.hpp"

namespace tutti::card {

struct Program {
  std::vector<hls::ExchangeStep> steps;
  uint32_t arrivals = 0;
  hls::PhaseRule rule = hls::PhaseRule::kUnscheduled;
  uint32_t first_phase = 0;
  uint32_t end_phase = 0;
  bool lands_in_relay_room = false;
};

class Programmer {
 public:
  Programmer(Card& card, GroupPlan& plan, const ExchangeBlocks& blocks, ExchangeMethod method)
      : card_(card), plan_(plan), blocks_(blocks), method_(method) {}

  uint32_t most_steps(Slicing slicing) const;
  uint32_t commands_in_a_round() const;
  Program program(const Workspace& space, uint32_t round, uint32_t command) const;

 private:
  hls::ExchangeStep step(uint32_t peer, Extent source, uint32_t position) const;
  hls::ExchangeStep own_step(const Workspace& space, uint32_t round, uint32_t peer) const;
  Program direct(const Workspace& space, uint32_t round) const;
  Program scheduled(const Workspace& space, uint32_t round, uint32_t first, uint32_t end) const;
  Program switched(const Workspace& space, uint32_t round, std::span<const Turn> turns) const;
  Program ring(const Workspace& space, uint32_t round) const;
  Program timed(const Workspace& space, uint32_t round, uint32_t stage) const;

  Card& card_;
  GroupPlan& plan_;
  const ExchangeBlocks& blocks_;
  ExchangeMethod method_;
};

}  // namespace tutti::card
