#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "collectives/collective_kind.hpp"
#include "collectives/exchange_method.hpp"
#include "collectives/tree_shape.hpp"
#include "hls/interface/reduction.hpp"

namespace tutti::card {

// One member's part of a source or a destination.
struct Block {
  std::ptrdiff_t offset = 0;
  size_t bytes = 0;

  bool operator==(const Block&) const = default;
};

// One member's call. All but the pointers, and the sizes of a v form, are equal on every member.
//
// Buffers that lie in card-reachable memory and start on a word (Driver::allocate) are used where
// they are; any others are staged. So are blocks that do not each start on a word, end to end.
//
// Source and destination are disjoint, unless the call is in place. Then they are the same, with
// the same blocks; or, where one of them is a single block of an exchange, it is the member's own
// block of the other.
struct Collective {
  CollectiveKind kind = CollectiveKind::kBarrier;
  const void* source = nullptr;  // Unused on a member that gives nothing.
  void* destination = nullptr;   // Unused on one that gets nothing, such as an exscan's rank 0.
  // Of the vector; or of one block, where a buffer has a block for each member.
  size_t bytes = 0;
  hls::ElementType type = hls::ElementType::kF64;
  hls::Operation operation = hls::Operation::kSum;
  uint32_t root = 0;  // A rank.
  // These override the choice by cost: the first even for a payload that would fit inline.
  std::optional<TreeShape> tree = std::nullopt;
  std::optional<ExchangeMethod> method = std::nullopt;

  // A v form. Each buffer of this member that has a block for each member then has a list, in rank
  // order, and `bytes` is the size of its other buffer if that is a single block.
  bool irregular = false;
  std::vector<Block> source_blocks = {};       // Alltoall, scatter, and end to end reduce-scatter.
  std::vector<Block> destination_blocks = {};  // Alltoall, allgather, gather.

  Block source_block(uint32_t rank) const { return block_of(source_blocks, rank); }
  Block destination_block(uint32_t rank) const { return block_of(destination_blocks, rank); }
  Block block_of(const std::vector<Block>& blocks, uint32_t rank) const {
    return irregular ? blocks[rank] : Block{static_cast<std::ptrdiff_t>(rank * bytes), bytes};
  }

  static Collective barrier() { return {}; }
  static Collective broadcast(void* buffer, size_t bytes, uint32_t root) {
    return {.kind = CollectiveKind::kBroadcast,
            .source = buffer,
            .destination = buffer,
            .bytes = bytes,
            .root = root};
  }
  static Collective reduce(const void* source, void* destination, size_t bytes,
                           hls::ElementType type, hls::Operation operation, uint32_t root) {
    return {CollectiveKind::kReduce, source, destination, bytes, type, operation, root};
  }
  static Collective allreduce(const void* source, void* destination, size_t bytes,
                              hls::ElementType type, hls::Operation operation) {
    return {CollectiveKind::kAllreduce, source, destination, bytes, type, operation};
  }
};

// Throws std::invalid_argument. The functions below are for a collective that has passed this.
void check(const Collective& collective, uint32_t rank, uint32_t members, uint32_t word_bytes);
// Whether every member knows that there is nothing to do.
bool is_empty(const Collective& collective, uint32_t members);

// These four are not for exchanges.
size_t vector_bytes(const Collective& collective, uint32_t members);
// The part of the vector that a member gets, if it gets any.
Block result_block(const Collective& collective, uint32_t rank);
bool gives_data(const Collective& collective, uint32_t rank);
bool gets_data(const Collective& collective, uint32_t rank);

}  // namespace tutti::card
