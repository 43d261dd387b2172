#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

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

inline constexpr std::array<std::string_view, 11> kCollectiveNames = {
    "barrier", "bcast",   "reduce",         "allreduce", "alltoall", "allgather",
    "gather",  "scatter", "reduce_scatter", "scan",      "exscan"};
static_assert(kCollectiveNames.size() == static_cast<size_t>(CollectiveKind::kExscan) + 1);

constexpr std::string_view collective_name(CollectiveKind kind) {
  return kCollectiveNames.at(static_cast<size_t>(kind));
}

constexpr bool has_root(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == kBroadcast || kind == kReduce || kind == kGather || kind == kScatter;
}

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

// Its size is that of one member's block, and not of a vector.
constexpr bool is_sized_by_block(CollectiveKind kind) {
  return is_exchange(kind) || kind == CollectiveKind::kReduceScatter;
}

}  // namespace tutti
