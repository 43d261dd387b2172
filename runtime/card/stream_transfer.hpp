// A collective that streams along a tree, as one command however long it is. It starts only as its
// group's first, so that it borrows windows and staging memory no longer than it uses them.
#pragma once

#include <array>
#include <optional>

#include "runtime/card/staging_ring.hpp"
#include "runtime/card/transfer.hpp"

namespace tutti::card {

class StreamTransfer final : public Transfer {
 public:
  StreamTransfer(Card& card, GroupPlan& plan, const Collective& collective, uint32_t number);

  void post(bool first) override;
  size_t advance() override;

 private:
  uint32_t words_in(size_t bytes) const;
  uint32_t frames_in(size_t bytes) const;
  void take_windows();
  void send_command();
  void announce_frames();

  Card& card_;
  const GroupPlan& plan_;
  Collective collective_;
  QueuePlace place_;
  const TreePlace& tree_;
  bool gives_;
  bool gets_;
  // In words, unless the buffers are staged.
  std::optional<uint32_t> source_;
  std::optional<uint32_t> destination_;

  std::optional<StagingRing> staging_;
  uint32_t announced_frames_ = 0;
  Window child_window_;
  Window host_window_;
  Window multicast_window_;
};

}  // namespace tutti::card
