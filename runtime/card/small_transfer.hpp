// A barrier, or a collective of up to one word: the payload goes in the doorbell's arguments and
// the result comes in the completion. A reduce or reduce-scatter is an allreduce whose result a
// member takes in part or not at all.
#pragma once

#include <memory>

#include "runtime/card/transfer.hpp"

namespace tutti::card {

class SmallTransfer final : public Transfer {
 public:
  SmallTransfer(Card& card, GroupPlan& plan, const Collective& collective);

  static bool takes(const Collective& collective, uint32_t members, uint32_t word_bytes);

  // The command that waits for the last messages of a small broadcast, before its group closes.
  static std::shared_ptr<Transfer> settle(Card& card, GroupPlan& plan);

  void post(bool first) override;
  size_t advance() override;

 private:
  Card& card_;
  GroupPlan& plan_;
  QueuePlace place_;
  uint64_t doorbell_;
  std::span<const std::byte> payload_;
  std::span<std::byte> result_;
  size_t result_offset_ = 0;
};

}  // namespace tutti::card
