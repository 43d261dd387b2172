// A group's collectives, in order, from their start until the card has completed them. Thread-safe.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "runtime/card/progress.hpp"
#include "runtime/card/transfer.hpp"

namespace tutti::card {

class GroupQueue {
 public:
  GroupQueue(Card& card, std::span<const uint32_t> nodes, uint32_t rank)
      : card_(card), plan_(card, nodes, rank) {}

  // One of these two comes first.
  void install(std::span<const GroupMember> members);
  void join(GroupTicket ticket, uint64_t key);
  // From a group that will never form. Progress is then done once the card has dropped its command.
  void withdraw();

  const GroupPlan& plan() const { return plan_; }
  std::shared_ptr<Transfer> start(const Collective& collective);
  void prepare_exchanges();
  // Done once the card has completed everything.
  Progress progress();
  // For a group that will start nothing more. True once no message can still come for its slot.
  bool wind_down();

 private:
  std::shared_ptr<Transfer> make_transfer(const Collective& collective);
  void share_tickets(size_t end);
  bool retire_first();
  void post_ready();

  Card& card_;
  GroupPlan plan_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Transfer>> transfers_;
  size_t shared_ticket_bytes_ = 0;
  bool withdrawn_ = false;
  bool unsettled_ = false;  // The pattern last ran for a broadcast.
};

}  // namespace tutti::card
