// Carries the messages of one list of steps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/fabric/messenger.hpp"
#include "runtime/host/team.hpp"
#include "runtime/steps/transport.hpp"

namespace tutti::fabric {

// A group's members, and the numbers of the next messages to and from each.
struct Circle {
  struct Numbers {
    uint64_t sent = 0;
    uint64_t received = 0;
  };

  Messenger& messenger;
  host::Roster roster;
  std::vector<Numbers> numbers;
};

// The sizes of a whole call, which its messages state. Programs do expect more than is sent, and
// the host MPIs let them.
struct Totals {
  explicit Totals(size_t bytes, Transfer::Fit how = Transfer::Fit::kExact)
      : fit(how), regular(bytes) {}
  // For the v forms of all-to-all, gather and scatter, in which each pair has a size of its own.
  Totals(const host::Collective& collective, uint32_t rank, uint32_t members);

  // Between two members that have no message.
  static constexpr uint64_t kNone = ~uint64_t{0};

  Transfer::Fit fit;
  // What is expected of others shrinks to what they send.
  uint64_t regular = 0;
  std::vector<uint64_t> to;
  std::vector<uint64_t> from;
};

class Link : public steps::Transport {
 public:
  // For the slice at `offset`. There is a transfer for each step, and two for each of `totals.to`.
  Link(Circle& circle, std::span<Transfer> transfers, Totals& totals, size_t offset);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() override;

  void send(size_t step, uint32_t peer, std::span<const std::byte> bytes) override;
  void receive(size_t step, uint32_t peer, std::span<std::byte> room) override;
  bool ended(size_t step) override;
  bool poll() override { return circle_.messenger.poll(); }
  bool poll_for(size_t step) override { return !transfers_[step].has_ended() && poll(); }
  void poll_during_work() override;

  // Lists leave out empty blocks, but the other end may expect more.
  void start_empty_blocks();
  bool have_empty_blocks_ended();
  // The root has sent less than the list expects. Nothing has happened, and the list goes no
  // further.
  bool is_declined() const { return is_declined_; }

 private:
  void start(size_t step, Operation::Role role, uint32_t peer, std::span<std::byte> bytes);

  Circle& circle_;
  std::span<Transfer> transfers_;
  Totals& totals_;
  size_t offset_;
  size_t
      first_empty_;  // Transfers from here on are of empty blocks that have not been seen to end.
  size_t in_flight_ = 0;
  uint32_t slices_of_work_ = 0;
  bool is_declined_ = false;
};

}  // namespace tutti::fabric
