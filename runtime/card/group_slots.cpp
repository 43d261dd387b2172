#include "runtime/card/group_slots.hpp"

#include <algorithm>
#include <stdexcept>

namespace tutti::card {
namespace {

constexpr int kReadsForASlot = 8;

}  // namespace

bool GroupSlots::all_open() const {
  return std::ranges::all_of(slots_, &Slot::open);
}

bool GroupSlots::has_free_slot() {
  const std::lock_guard lock(mutex_);
  close_dropped_locked();
  return !all_open();
}

std::optional<GroupTicket> GroupSlots::open() {
  const std::lock_guard lock(mutex_);
  const std::optional<GroupTicket> ticket = open_locked(hls::GroupAction::kOpen);
  // A read, so that the slot is open before any other member can send to it.
  if (ticket) card_.check_faults();
  return ticket;
}

std::shared_ptr<GroupQueue> GroupSlots::join(std::span<const uint32_t> nodes, uint32_t rank,
                                             uint64_t key) {
  auto queue = std::make_shared<GroupQueue>(card_, nodes, rank);
  const std::lock_guard lock(mutex_);
  const std::optional<GroupTicket> ticket = open_locked(hls::GroupAction::kJoin);
  if (!ticket) return nullptr;
  slots_[ticket->slot].queue = queue;
  queue->join(*ticket, key);
  return queue;
}

std::optional<GroupTicket> GroupSlots::open_locked(hls::GroupAction action) {
  // A read takes about as long as a dropped group needs to wind down, unless a member is late.
  for (int read = 0; !close_dropped_locked() && all_open() && read < kReadsForASlot; ++read) {
    card_.check_faults();
  }
  // Slots are used in turn, which keeps the same slot and generation as far apart as can be.
  for (uint32_t tried = 0; tried < slots_.size(); ++tried) {
    const uint32_t index = next_++ % hls::kGroupSlots;
    Slot& slot = slots_[index];
    if (slot.open) continue;
    slot.open = true;
    slot.generation = static_cast<uint16_t>((slot.generation + 1U) & hls::group::kGeneration.max());
    const GroupTicket ticket{static_cast<uint16_t>(index), slot.generation};
    card_.write({{group_write(action, ticket)}});
    return ticket;
  }
  return std::nullopt;
}

GroupSlots::Slot& GroupSlots::uninstalled(GroupTicket ticket) {
  if (ticket.slot < slots_.size()) {
    Slot& slot = slots_[ticket.slot];
    if (slot.open && slot.generation == ticket.generation && !slot.queue) return slot;
  }
  throw std::invalid_argument("the ticket is not one that this card has open");
}

std::shared_ptr<GroupQueue> GroupSlots::install(std::span<const GroupMember> members,
                                                uint32_t rank) {
  std::vector<uint32_t> nodes;
  nodes.reserve(members.size());
  for (const GroupMember& member : members) nodes.push_back(member.node);
  auto queue = std::make_shared<GroupQueue>(card_, nodes, rank);
  const std::lock_guard lock(mutex_);
  uninstalled(members[rank].ticket).queue = queue;
  queue->install(members);
  return queue;
}

void GroupSlots::abandon(GroupTicket ticket) {
  const std::lock_guard lock(mutex_);
  uninstalled(ticket);
  close(ticket.slot);
}

Progress GroupSlots::progress() {
  const std::lock_guard lock(mutex_);
  Progress all{.done = true};
  for (const Slot& slot : slots_) {
    if (!slot.queue) continue;
    const Progress one = slot.queue->progress();
    all.done = all.done && one.done;
    all.copied_bytes += one.copied_bytes;
  }
  return all;
}

bool GroupSlots::close_dropped() {
  const std::lock_guard lock(mutex_);
  return close_dropped_locked();
}

bool GroupSlots::close_dropped_locked() {
  bool all_closed = true;
  for (uint32_t index = 0; index < slots_.size(); ++index) {
    const std::shared_ptr<GroupQueue>& queue = slots_[index].queue;
    if (queue.use_count() != 1) continue;
    if (queue->wind_down()) {
      close(index);
    } else {
      all_closed = false;
    }
  }
  return all_closed;
}

void GroupSlots::close(uint32_t index) {
  Slot& slot = slots_[index];
  card_.write(
      {{group_write(hls::GroupAction::kClose, {static_cast<uint16_t>(index), slot.generation})}});
  slot.open = false;
  slot.queue.reset();
}

}  // namespace tutti::card
