// An all-to-all, allgather, gather or scatter. Mostly it is one command.
//
// Members differ in what they know and have: the sizes of a v form, free memory, a free switch. So
// the first command is a proposal that any of them may veto, and the ballot says what would do
// instead. Nothing waits for memory or for the switch, so exchanges cannot deadlock each other.
#pragma once

#include <optional>

#include "runtime/card/exchange/program.hpp"
#include "runtime/card/exchange/rounds.hpp"
#include "runtime/card/exchange/surveyor.hpp"
#include "runtime/card/transfer.hpp"

namespace tutti::card {

class ExchangeTransfer final : public Transfer {
 public:
  ExchangeTransfer(Card& card, GroupPlan& plan, Collective collective);

  void post(bool first) override;
  size_t advance() override;

 private:
  // Members' ballots combine by the greatest of each number.
  struct Ballot {
    Veto veto = Veto::kNone;
    uint32_t longest_words = 0;
    uint32_t slice_limit = 0;  // Inverted, so that the least wins.
    uint32_t switch_busy = 0;
  };

  Programmer programmer() const { return {card_, plan_, blocks_, method_}; }
  ExchangeMethod wanted_method(Slicing slicing) const;
  ExchangeMethod choose_method(Slicing slicing);
  void propose();
  void reconsider(const Ballot& result);
  void send(const Program& program, uint32_t offset, uint32_t landing, uint32_t landing_words);
  void send_if_ready();
  void collect(QueuePlace place);

  Card& card_;
  GroupPlan& plan_;
  Collective collective_;
  ExchangeBlocks blocks_;
  CopyList own_block_;
  Surveyor surveyor_;

  // What the members have agreed so far.
  std::optional<uint32_t> longest_words_;
  uint32_t slice_limit_ = UINT32_MAX;
  bool switch_busy_ = false;

  // The proposal.
  Ballot ballot_;
  ExchangeMethod method_ = ExchangeMethod::kShift;
  std::optional<PhaseTable::Claim> claim_;
  std::optional<Rounds> rounds_;  // None if this member vetoes.
  bool agreed_ = false;

  uint32_t command_ = 0;  // Of the current round.
  std::optional<QueuePlace> running_;
  bool exchanged_;
  uint64_t cycles_ = 0;
};

}  // namespace tutti::card
