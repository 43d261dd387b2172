// One rank's view of a collective call: all that an algorithm may depend on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "collectives/collective_kind.hpp"
#include "collectives/steps/step.hpp"

namespace tutti::steps {

// One rank's part of a buffer, in elements.
struct Block {
  size_t offset = 0;
  size_t count = 0;

  bool operator==(const Block&) const = default;
};

// A broadcast has only a destination, on the root too.
struct Problem {
  CollectiveKind kind = CollectiveKind::kBarrier;
  uint32_t ranks = 1;
  uint32_t rank = 0;
  uint32_t root = 0;
  // Of the vector; or of one block, where a buffer has a block for each rank.
  size_t count = 0;
  size_t element_bytes = 1;
  // Long vectors are cut, and scratch space is given out, at multiples of this many elements.
  size_t grain = 1;
  size_t segment_bytes = 0;  // Of a pipeline; 0 for its own rule.
  bool commutes = true;
  bool user_operation = false;
  // As MPI_IN_PLACE: the input lies in the destination. Of a reduce, gather or scatter only the
  // root can say so, and a scatter's root then has no destination.
  bool in_place = false;

  // A v form. Each of this rank's buffers that has a block for each rank then has a list, and
  // `count` is the size of its other buffer.
  bool irregular = false;
  std::vector<Block> source_blocks = {};       // Alltoall, scatter, and end to end reduce-scatter.
  std::vector<Block> destination_blocks = {};  // Alltoall, allgather, gather.

  // The vector, or the single block, that this rank gives and gets.
  Range input() const;
  Range output() const { return {Space::kDestination, 0, count}; }
  // Where a buffer has a block for each rank.
  Range input_block(uint32_t peer) const;
  Range output_block(uint32_t peer) const;

  // The rank that many places on, or back, round the ring.
  uint32_t after(uint32_t places) const { return (rank + places) % ranks; }
  uint32_t before(uint32_t places) const { return (rank + ranks - places % ranks) % ranks; }
  // Rooted algorithms number the ranks from the root on.
  uint32_t place() const { return before(root); }
  uint32_t rank_at(uint32_t place) const { return (root + place) % ranks; }

  bool operator==(const Problem&) const = default;
};

}  // namespace tutti::steps
