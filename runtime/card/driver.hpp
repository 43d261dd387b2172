// Drives one card. Thread-safe. Only start-up, the making of groups, and asking for faults or
// counters read registers; nothing else blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "collectives/topology.hpp"
#include "hls/interface/registers.hpp"
#include "runtime/card/card_error.hpp"
#include "runtime/card/counters.hpp"
#include "runtime/card/device.hpp"
#include "runtime/card/driver_options.hpp"
#include "runtime/card/formation.hpp"
#include "runtime/card/group.hpp"
#include "runtime/card/group_member.hpp"
#include "runtime/card/range_allocator.hpp"

namespace tutti::card {

class Card;
class GroupSlots;
class Refusals;

// Card-reachable memory, which collectives and messages use without copies. Freed when destroyed,
// which must be before the driver is.
class Buffer {
 public:
  std::byte* data() const { return bytes_.data(); }
  size_t size() const { return bytes_.size(); }
  std::span<std::byte> span() const { return bytes_; }

 private:
  friend class Driver;
  Buffer(RangeAllocator::Lease lease, std::span<std::byte> bytes)
      : lease_(std::move(lease)), bytes_(bytes) {}

  RangeAllocator::Lease lease_;
  std::span<std::byte> bytes_;
};

class Driver {
 public:
  // Checks the card, resets it if a job has used it, and sets it up. `job_key` is equal on all of a
  // job's cards. It differs from the last job's, unless reset_card has been called for all of them
  // before. Every card of the fabric routes, so each needs a driver. Throws CardError.
  Driver(Device& device, const Topology& topology, uint32_t node, uint16_t job_key,
         DriverOptions options = {});
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  // Once every card has its driver. Throws a CardError that names a port whose link stays down or
  // is miscabled. Without this call, packets for such a port wait for ever.
  void await_links();

  const Topology& topology() const;
  uint32_t node() const;
  // Also the longest payload that goes inline.
  uint32_t word_bytes() const;

  // Nothing if there is no room. Staged collectives in flight borrow from the same memory.
  std::optional<Buffer> allocate(size_t bytes);

  // Has the cards form a group. `nodes` are distinct and in rank order. `key` is equal on all
  // members, and its low 48 bits differ from those of any other group that one of them has formed
  // or will. Throws std::invalid_argument, CardError.
  Formation form_group(std::span<const uint32_t> nodes, uint32_t rank, uint64_t key);
  // If not, a dropped group may yet free one: see close_dropped_groups.
  bool has_free_slot();

  // Hosts that can talk some other way may make a group in two steps instead: each member opens a
  // slot, and installs the group once it has everyone's ticket. Nothing if the slots have run out.
  std::optional<GroupTicket> open_group();
  // `members` are in rank order, on distinct nodes. Collectives may start at once, whether or not
  // the others have installed the group yet. Throws std::invalid_argument.
  Group install_group(std::span<const GroupMember> members, uint32_t rank);
  // Gives back a slot that will not be installed, as when another member had none.
  void abandon_group(GroupTicket ticket);
  // Frees the slots of dropped groups that the card has finished with. True if none is left
  // waiting: a host polls this before it exits, since other members may need those commands.
  bool close_dropped_groups();

  // Advances every group; done once the card has completed all their collectives. A host with
  // unfinished requests on several groups waits with this, since each needs its turn.
  Progress progress();

  Messenger& messenger() { return *messenger_; }

  // The card raises an alarm unless this is called again within so many ticks. 0 disarms it.
  void beat(uint32_t ticks);
  // Has each link ask for an answer, so that a dead one raises an alarm even while all wait.
  void probe_links();
  // Throws CardFault. Whatever waits for the card finds alarms by itself, but not that its own
  // card is dead or cannot write to memory. So a host calls this and the two above now and then.
  void check_faults();
  // The part of that which reads no register.
  void check_alarm();
  // Raises an alarm on every card, for a rank that shares this one.
  void report_dead_rank();

  Counters counters();
  uint32_t read_counter(hls::Counter counter);

 private:
  std::unique_ptr<Card> card_;
  std::unique_ptr<GroupSlots> groups_;
  std::unique_ptr<Messenger> messenger_;
  std::unique_ptr<Refusals> refusals_;
};

}  // namespace tutti::card
