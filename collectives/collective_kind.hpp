#pragma once

#include <cstdint>

namespace tutti {

enum class CollectiveKind : uint8_t {
  kBarrier,
  kBroadcast,
  kReduce,
  kAllreduce,
  kAlltoall,
  kAllgather,
  kGather,
  kScatter,
  kReduceScatter,
  kScan,
  kExscan,
};

constexpr bool is_reduction(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == kReduce || kind == kAllreduce || kind == kReduceScatter || kind == kScan ||
         kind == kExscan;
}

// Blocks change hands, and nothing is folded.
constexpr bool is_exchange(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == kAlltoall || kind == kAllgather || kind == kGather || kind == kScatter;
}

}  // namespace tutti
