// Finds out whether an exchange should go by a plan that is made for its sizes, and gets that plan.
//
// A member whose blocks are very unequal says so in its veto, and then all take a census: an
// allgather of their sizes. The next such call proposes the same plan, and a member whose own sizes
// have changed vetoes that. So a matrix that repeats is neither gathered nor planned again.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "runtime/card/exchange/irregular_plan.hpp"
#include "runtime/card/transfer.hpp"

namespace tutti::card {

// Why a member vetoes a proposal. The greatest reason wins.
enum class Veto : uint32_t { kNone, kOnBallot, kNoRoomForPlan, kWantsCensus };

class Surveyor {
 public:
  // The arguments must outlive this.
  Surveyor(Card& card, GroupPlan& group, const Collective& collective,
           const ExchangeBlocks& blocks);

  // Only once the group's earlier commands are complete. False while a census is running.
  bool prepare();
  // Returns the bytes that it staged.
  size_t advance();

  // Of the next proposal. Without a plan, each block has room for the longest.
  const IrregularPlan* plan() const { return plan_.get(); }
  bool wants_census() const;
  // Why there is no plan, if the call asked for a method that needs one.
  std::string_view note() const { return note_; }
  uint64_t card_cycles() const { return card_cycles_; }

  void hear_veto(Veto veto, uint32_t longest_words);
  void hear_agreement();

 private:
  enum class State : uint8_t { kNew, kAsking, kRecalling, kGathering, kSettled };

  bool needs_plan() const { return form_.method && is_timed(*form_.method); }
  void begin();
  void start_census();
  void end_census();
  void do_without(std::string_view reason);

  Card& card_;
  GroupPlan& group_;
  const ExchangeBlocks& blocks_;
  ExchangeForm form_;
  State state_;
  CensusForm own_form_;
  IrregularPlans::Plan plan_;
  std::string_view note_;
  uint64_t card_cycles_ = 0;

  // While gathering. The forms land in card-reachable memory, if there is room.
  Census census_;
  std::optional<RangeAllocator::Lease> lease_;
  std::span<std::byte> landing_;
  std::unique_ptr<Transfer> allgather_;
};

}  // namespace tutti::card
