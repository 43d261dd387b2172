// One collective on every member of a team: its buffers, and what they must hold afterwards.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/runtime/card/rig.hpp"

namespace tutti::test {

struct CallOptions {
  // Without its pointers.
  card::Collective collective;
  // Of every buffer; otherwise each lies anywhere.
  std::optional<Guarded::Place> place = std::nullopt;
};

// Any type, operation and root, and sometimes a forced tree. The size is rounded to elements.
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

 private:
  struct Member {
    std::vector<std::byte> input;
    std::optional<Guarded> source;
    std::optional<Guarded> destination;  // None if the call is in place.
    std::optional<card::Request> request;
    bool checked = false;
  };

  bool gets_result(uint32_t rank) const;
  void check(uint32_t rank);
  void adopt_rounded_sum(const std::byte* result);

  Team& team_;
  card::Collective collective_;
  std::vector<Member> members_;
  std::vector<std::byte> expected_;
  // The sum depends on the order of the fold, so the first result stands for all, if it is close.
  bool rounds_ = false;
  uint32_t started_ = 0;
};

}  // namespace tutti::test
