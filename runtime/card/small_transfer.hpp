// A barrier, or a collective whose data all fits in one word. The payload goes in the doorbell's
// arguments, the group's pattern carries it, and the result comes in the completion.
//
// A member may take only a part of the result: so a reduce or reduce-scatter is an allreduce, and a
// scatter a broadcast. A gather or allgather sums words that are zero outside each member's block.
#pragma once

#include <memory>

#include "runtime/card/part.hpp"
#include "runtime/card/transfer.hpp"

namespace tutti::card {

class SmallTransfer final : public Transfer {
 public:
  SmallTransfer(Card& card, GroupPlan& plan, const Collective& collective);

  // The same on every member.
  static bool takes(const Collective& collective, const GroupPlan& plan, uint32_t word_bytes);
  // The command that waits for the last messages of a broadcast, before its group closes.
  static std::shared_ptr<Transfer> settle(Card& card, GroupPlan& plan);

  bool is_broadcast() const;
  void post(bool first) override;
  size_t advance() override;

 private:
  void place_vector(const Collective& collective);
  void place_blocks(const Collective& collective);

  Card& card_;
  GroupPlan& plan_;
  QueuePlace place_;
  uint64_t doorbell_;
  size_t payload_bytes_ = 0;
  Part<const std::byte> source_;
  Parts<std::byte> results_;
};

}  // namespace tutti::card
