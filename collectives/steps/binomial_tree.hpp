// A tree over places 0 to n - 1 in which every subtree is a run of places, headed by its first.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tutti::steps {

struct Subtree {
  uint32_t first = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - first; }
};

struct BinomialTree {
  // A greater radix gives a place radix - 1 children for each level below it.
  BinomialTree(uint32_t places, uint32_t place, uint32_t radix = 2) {
    uint32_t span = 1;
    for (; span < places && place % (span * radix) == 0; span *= radix) {
      const uint32_t end = std::min(places, place + span * radix);
      for (uint32_t child = place + span; child < end; child += span) {
        children.push_back({child, std::min(places, child + span)});
      }
    }
    own = {place, std::min(places, place + span)};
    parent = place - place % (span * radix);
  }

  Subtree own;
  uint32_t parent = 0;            // Not of place 0.
  std::vector<Subtree> children;  // Ascending.
};

}  // namespace tutti::steps
