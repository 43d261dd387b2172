#include "runtime/card/formation.hpp"

#include "runtime/card/group_slots.hpp"
#include "runtime/card/refusals.hpp"

namespace tutti::card {

Formation::Formation(GroupSlots& slots, Refusals& refusals, std::span<const uint32_t> nodes,
                     uint32_t rank, uint64_t key)
    : refusals_(&refusals),
      key_(std::make_unique<uint64_t>(key)),
      queue_(slots.join(nodes, rank, key)),
      neighbours_(Refusals::neighbours(nodes, rank)),
      unheard_(neighbours_) {
  if (!queue_) refuse();
}

void Formation::refuse() {
  if (std::exchange(refused_, true)) return;
  if (queue_) queue_->withdraw();
  for (const uint32_t node : neighbours_) notes_.push_back(refusals_->send(node, *key_));
}

Progress Formation::progress() {
  if (queue_ && queue_->progress().done) {
    if (!refused_) {
      group_ = Group(queue_);
      unheard_.clear();
    }
    queue_.reset();
  }
  if (std::erase_if(unheard_, [&](uint32_t node) { return refusals_->take(node, *key_); }) != 0) {
    refuse();
  }
  std::erase_if(notes_, [](Message& note) { return note.progress().done; });
  return {.done = !queue_ && unheard_.empty() && notes_.empty()};
}

}  // namespace tutti::card
