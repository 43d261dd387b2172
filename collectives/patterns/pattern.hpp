// One member's part in a small collective. In each round it sends its value along some edges, waits
// for some, and folds what they brought in the order of their numbers. An edge carries exactly one
// message each way, and every member ends with the same fold, bracket for bracket.
#pragma once

#include <cstdint>
#include <vector>

namespace tutti {

struct PatternLimits {
  uint32_t edges = 0;  // At most 32, the width of a mask.
  uint32_t rounds = 0;
};

struct PatternEdge {
  uint32_t peer = 0;       // A member.
  uint32_t peer_edge = 0;  // The peer's number for this edge.
};

struct PatternRound {
  uint32_t send_mask = 0;
  uint32_t wait_mask = 0;
  uint32_t own_position = 0;  // The member's own value comes after the edges below this number.
  bool drops_own = false;
};

struct Pattern {
  std::vector<PatternEdge> edges;
  std::vector<PatternRound> rounds;
};

}  // namespace tutti
