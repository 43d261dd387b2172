#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "collectives/collective_kind.hpp"
#include "collectives/tree_shape.hpp"
#include "hls/interface/reduction.hpp"

namespace tutti::card {

// One member's call. All but the two pointers must be equal on every member.
//
// Buffers that lie in card-reachable memory and start on a word (Driver::allocate) are used where
// they are; any others are staged. Source and destination are either the same or disjoint.
struct Collective {
  CollectiveKind kind = CollectiveKind::kBarrier;
  const void* source = nullptr;  // Of a broadcast, read on the root only.
  void* destination = nullptr;   // Unused on a broadcast's root and a reduce's other members.
  size_t bytes = 0;
  hls::ElementType type = hls::ElementType::kF64;
  hls::Operation operation = hls::Operation::kSum;
  uint32_t root = 0;  // A rank.
  // Overrides the choice by cost, even for a payload that would fit inline.
  std::optional<TreeShape> tree = std::nullopt;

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

}  // namespace tutti::card
