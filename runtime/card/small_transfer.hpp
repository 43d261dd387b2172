// A barrier, or a collective of up to one word: the payload goes in the doorbell's arguments and
// the result comes in the completion. A reduce is an allreduce whose result only the root waits
// for.
#pragma once

#include <memory>

#include "runtime/card/transfer.hpp"

namespace tutti::card {

class SmallTransfer final : public Transfer {
 public:
  SmallTransfer(Card& card, const GroupPlan& plan, const Collective& collective, uint32_t number);

  // The command that waits for the last messages of a small broadcast, before its group closes.
  static std::shared_ptr<Transfer> settle(Card& card, const GroupPlan& plan, uint32_t number);

  void post(bool first) override;
  size_t advance() override;

 private:
  Card& card_;
  Collective collective_;
  QueuePlace place_;
  uint64_t doorbell_;
  bool gives_;
  bool gets_;
};

}  // namespace tutti::card
