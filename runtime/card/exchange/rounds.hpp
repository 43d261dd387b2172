// Takes an exchange's rounds through their bays: stage, run, empty.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/card/exchange/workspace.hpp"

namespace tutti::card {

class Rounds {
 public:
  explicit Rounds(Workspace space) : space_(std::move(space)) { plan_copies(); }

  const Workspace& space() const { return space_; }
  // The round that the card is in, or runs next.
  uint32_t current() const { return completed_; }
  bool is_staged() const { return staged_ > completed_; }
  bool all_completed() const { return completed_ == space_.slicing().rounds; }
  bool all_emptied() const { return emptied_ == space_.slicing().rounds; }

  void complete() {
    space_.sync_from_card(completed_++);
    plan_copies();
  }

  // Copies in if it can, and else out. Returns the bytes: 0 if nothing can move until the card
  // does.
  size_t copy_chunk() {
    const size_t copied = in_ ? in_->copy_chunk() : out_ ? out_->copy_chunk() : 0;
    plan_copies();
    return copied;
  }

 private:
  // Leaves each list with something to copy, or absent.
  void plan_copies() {
    for (; emptied_ < completed_; ++emptied_, out_.reset()) {
      if (!out_) out_ = space_.copies_out(emptied_);
      if (!out_->empty()) break;
    }
    const uint32_t stageable = std::min(space_.slicing().rounds, emptied_ + space_.bays());
    for (; staged_ < stageable; ++staged_, in_.reset()) {
      if (!in_) in_ = space_.copies_in(staged_);
      if (!in_->empty()) break;
    }
  }

  Workspace space_;
  uint32_t staged_ = 0;
  uint32_t completed_ = 0;
  uint32_t emptied_ = 0;
  std::optional<CopyList> in_;
  std::optional<CopyList> out_;
};

}  // namespace tutti::card
