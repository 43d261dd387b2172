// A group that the cards are forming among themselves. Nothing here blocks.
//
// The cards greet their neighbours in the group's pattern, which installs it, and then run it to
// share their slots. That run can end only if every member has a slot, so all have one outcome.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/card/group.hpp"
#include "runtime/card/messages/messenger.hpp"

namespace tutti::card {

class GroupSlots;
class Refusals;

// From Driver::form_group. It must be advanced until it is done, and not outlive the driver.
class Formation {
 public:
  // Throws CardError.
  Progress progress();
  // Once it is done. Nothing, on every member, if any of them had no free slot.
  std::optional<Group> take_group() { return std::exchange(group_, std::nullopt); }

 private:
  friend class Driver;
  Formation(GroupSlots& slots, Refusals& refusals, std::span<const uint32_t> nodes, uint32_t rank,
            uint64_t key);

  void refuse();

  Refusals* refusals_;
  std::unique_ptr<uint64_t> key_;
  std::shared_ptr<GroupQueue> queue_;  // Until the card has finished with its first command.
  std::optional<Group> group_;
  bool refused_ = false;
  // Nodes, for the news of a refusal.
  std::vector<uint32_t> neighbours_;
  std::vector<uint32_t> unheard_;
  std::vector<Message> notes_;
};

}  // namespace tutti::card
