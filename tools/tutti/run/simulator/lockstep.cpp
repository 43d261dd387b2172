#include "tools/tutti/run/simulator/lockstep.hpp"

#include <chrono>

namespace tutti::cli {
namespace {

constexpr std::chrono::seconds kPatience{2};

}  // namespace

bool Lockstep::all_ranks_wait() const {
  for (uint32_t rank = 0; rank < excused_at_.size(); ++rank) {
    if (!waits(rank)) return false;
  }
  return true;
}

void Lockstep::await_ranks(uint32_t seen_posts) {
  devices::ChannelHeader& header = channel_.header();
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (std::chrono::steady_clock::now() < deadline) {
    if (header.posted.wait(seen_posts, kPatience)) return;
  }
  ++header.lapses;
  for (uint32_t rank = 0; rank < excused_at_.size(); ++rank) {
    if (!waits(rank)) excused_at_[rank] = activity_of(rank);
  }
}

Lockstep::Activity Lockstep::activity_of(uint32_t rank) const {
  const devices::CardSlot& slot = channel_.slot(rank);
  return {slot.stance, slot.posted};
}

bool Lockstep::waits(uint32_t rank) const {
  const Activity activity = activity_of(rank);
  return activity.stance == devices::CardSlot::waiting_after(channel_.slot(rank).wrote.count()) ||
         activity.stance == devices::CardSlot::kGone || excused_at_[rank] == activity;
}

}  // namespace tutti::cli
