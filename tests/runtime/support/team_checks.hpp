// Tests the members of any host::Team against an oracle, all in the calling thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/host/team.hpp"

namespace tutti::test {

enum class TestFold : uint8_t {
  kWordSum,    // Of 4 bytes, as the card folds.
  kDoubleSum,  // Likewise. It rounds, so members that fold in different orders get different bits.
  kOddSum,     // Of 3 bytes: a user's, which commutes.
  kAffine,     // Of 12 bytes: a user's, which does not.
};

struct TeamTrial {
  uint64_t seed = 1;
  size_t calls = 100;
  // Of a vector or a block, in bytes. A reduction rounds them up to whole elements.
  std::vector<size_t> sizes = {0, 1, 8, 24, 100, 1000};
  std::vector<CollectiveKind> kinds = {};  // None stands for all.
  std::vector<TestFold> folds = {TestFold::kWordSum, TestFold::kDoubleSum, TestFold::kOddSum,
                                 TestFold::kAffine};
  // Whether some calls have these.
  bool v_forms = true;
  bool packing = true;
  bool in_place = true;
  bool strides = true;  // Gaps between the blocks of a regular collective.
  // How long no member may finish a call.
  std::chrono::seconds patience{30};
};

// Runs random collectives on `teams`, which has one for each member. Members step in random order,
// run ahead of each other, and at times rest after a call until all have finished it. Throws
// std::runtime_error, which names the seed and the call, at the first wrong byte or at a hang.
void check_teams(const std::vector<host::Team*>& teams, const TeamTrial& trial);
void check_teams(const std::vector<std::unique_ptr<host::Team>>& teams, const TeamTrial& trial);

}  // namespace tutti::test
