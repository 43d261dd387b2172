// A collective that streams along a tree, line or ring, as one command however long it is. It
// starts only as its group's first, so that it borrows windows and staging memory no longer than it
// uses them.
#pragma once

#include <optional>
#include <vector>

#include "runtime/card/course.hpp"
#include "runtime/card/staging_ring.hpp"
#include "runtime/card/transfer.hpp"

namespace tutti::card {

class StreamTransfer final : public Transfer {
 public:
  StreamTransfer(Card& card, GroupPlan& plan, const Collective& collective);

  void post(bool first) override;
  size_t advance() override;

 private:
  template <class Byte>
  std::optional<uint32_t> start_in_memory(const Parts<Byte>& parts) const;
  bool gets() const { return !course_.destinations.empty(); }
  void protect_source();
  uint32_t ready_frames() const;
  void take_windows();
  void send_command();
  void announce_frames();

  Card& card_;
  GroupPlan& plan_;
  Course course_;
  uint64_t arithmetic_;
  QueuePlace place_;
  // A result that must not reach the caller's buffer before all the input has left it.
  std::vector<std::byte> held_;
  std::span<std::byte> held_for_;
  // Of the stream's start, in words, unless the buffers are staged.
  std::optional<uint32_t> source_;
  std::optional<uint32_t> destination_;

  std::optional<StagingRing> staging_;
  uint32_t announced_frames_ = 0;
  Window child_window_;
  Window host_window_;
  Window multicast_window_;
};

}  // namespace tutti::card
