// One collective on every member of a team: its buffers, and what they must hold afterwards.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/runtime/card/roles.hpp"

namespace tutti::test {

struct CallOptions {
  // Without its pointers.
  card::Collective collective;
  // Of every buffer; otherwise each lies anywhere.
  std::optional<Guarded::Place> place = std::nullopt;
};

// Any type, operation and root, and sometimes a v form, a forced tree or a method. The size is
// rounded to elements.
card::Collective random_collective(Random& random, CollectiveKind kind, size_t bytes,
                                   uint32_t members);
// Near a boundary of the card or the driver, or anywhere, up to about `most_words`.
size_t random_size(Random& random, uint32_t word_bytes, uint32_t most_words);

class Call {
 public:
  Call(Rig& rig, Team& team, const CallOptions& options, Random& random);

  const Team& team() const { return team_; }
  void start(uint32_t rank);
  // Once the member's request is done, checks its buffers and then spoils them. Throws.
  card::Progress progress(uint32_t rank);
  std::string describe() const;

  bool any_checked() const { return checked_ != 0; }
  bool all_checked() const { return checked_ == members_.size(); }
  std::string_view algorithm() const { return algorithm_; }
  std::string_view note() const { return note_; }

 private:
  struct Member {
    Role role;
    std::optional<Guarded> source;  // None if the call is in place.
    std::optional<Guarded> destination;
    std::optional<card::Request> request;
    bool checked = false;
  };

  void check(uint32_t rank);
  void adopt_rounded_sum(uint32_t rank);

  Team& team_;
  card::Collective collective_;
  std::vector<Member> members_;
  std::string_view algorithm_;
  std::string_view note_;
  // The sum depends on the order of the fold, so the first result stands for all, if it is close.
  bool rounds_ = false;
  uint32_t started_ = 0;
  uint32_t checked_ = 0;
};

}  // namespace tutti::test
