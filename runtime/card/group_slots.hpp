// Which of the card's group slots are in use. Thread-safe.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>

#include "runtime/card/group_queue.hpp"

namespace tutti::card {

class GroupSlots {
 public:
  explicit GroupSlots(Card& card) : card_(card) {}

  std::optional<GroupTicket> open();
  std::shared_ptr<GroupQueue> install(std::span<const GroupMember> members, uint32_t rank);
  void abandon(GroupTicket ticket);
  // Starts the greetings and the sharing of slots. Null if there is no free slot.
  std::shared_ptr<GroupQueue> join(std::span<const uint32_t> nodes, uint32_t rank, uint64_t key);
  bool has_free_slot();
  // True if no dropped group is left waiting for the card.
  bool close_dropped();
  Progress progress();

 private:
  struct Slot {
    bool open = false;
    uint16_t generation = 0;
    std::shared_ptr<GroupQueue> queue;
  };

  bool all_open() const;
  std::optional<GroupTicket> open_locked(hls::GroupAction action);
  Slot& uninstalled(GroupTicket ticket);
  bool close_dropped_locked();
  void close(uint32_t index);

  Card& card_;
  std::mutex mutex_;
  std::array<Slot, hls::kGroupSlots> slots_;
  uint32_t next_ = 0;
};

}  // namespace tutti::card
