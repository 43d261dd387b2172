// A collective call, in terms that do not depend on the programming interface it came through.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "collectives/collective_kind.hpp"
#include "hls/interface/reduction.hpp"
#include "runtime/card/collective.hpp"

namespace tutti::core {

enum class Routine : uint8_t {
  kBarrier,
  kBcast,
  kReduce,
  kAllreduce,
  kAllgather,
  kAllgatherv,
  kAlltoall,
  kAlltoallv,
  kAlltoallw,
  kGather,
  kGatherv,
  kScatter,
  kScatterv,
  kReduceScatter,
  kReduceScatterBlock,
  kScan,
  kExscan,
  kNeighborAllgather,
  kNeighborAllgatherv,
  kNeighborAlltoall,
  kNeighborAlltoallv,
  kNeighborAlltoallw,
};

constexpr auto kRoutineNames = std::to_array<std::string_view>({"barrier",
                                                                "bcast",
                                                                "reduce",
                                                                "allreduce",
                                                                "allgather",
                                                                "allgatherv",
                                                                "alltoall",
                                                                "alltoallv",
                                                                "alltoallw",
                                                                "gather",
                                                                "gatherv",
                                                                "scatter",
                                                                "scatterv",
                                                                "reduce_scatter",
                                                                "reduce_scatter_block",
                                                                "scan",
                                                                "exscan",
                                                                "neighbor_allgather",
                                                                "neighbor_allgatherv",
                                                                "neighbor_alltoall",
                                                                "neighbor_alltoallv",
                                                                "neighbor_alltoallw"});
static_assert(kRoutineNames.size() == static_cast<size_t>(Routine::kNeighborAlltoallw) + 1);

// Nothing for a neighbourhood collective.
constexpr std::optional<CollectiveKind> kind_of(Routine routine) {
  using enum Routine;
  switch (routine) {
    case kBarrier: return CollectiveKind::kBarrier;
    case kBcast: return CollectiveKind::kBroadcast;
    case kReduce: return CollectiveKind::kReduce;
    case kAllreduce: return CollectiveKind::kAllreduce;
    case kAllgather:
    case kAllgatherv: return CollectiveKind::kAllgather;
    case kAlltoall:
    case kAlltoallv:
    case kAlltoallw: return CollectiveKind::kAlltoall;
    case kGather:
    case kGatherv: return CollectiveKind::kGather;
    case kScatter:
    case kScatterv: return CollectiveKind::kScatter;
    case kReduceScatter:
    case kReduceScatterBlock: return CollectiveKind::kReduceScatter;
    case kScan: return CollectiveKind::kScan;
    case kExscan: return CollectiveKind::kExscan;
    default: return std::nullopt;
  }
}

// Its blocks may differ in size.
constexpr bool is_irregular(Routine routine) {
  using enum Routine;
  return routine == kAllgatherv || routine == kAlltoallv || routine == kAlltoallw ||
         routine == kGatherv || routine == kScatterv || routine == kReduceScatter;
}

// Whether a member's arguments for sending, and those for receiving, mean anything.
constexpr bool gives(CollectiveKind kind, bool is_root) {
  return is_root || (kind != CollectiveKind::kScatter && kind != CollectiveKind::kBroadcast);
}
constexpr bool gets(CollectiveKind kind, bool is_root) {
  return is_root || (kind != CollectiveKind::kGather && kind != CollectiveKind::kReduce);
}

// Each part is missing if only the host MPI knows it.
struct Reduction {
  std::optional<hls::Operation> operation;
  std::optional<hls::ElementType> type;
};

// What is equal on every member, and so may decide the path.
struct Call {
  Routine routine = Routine::kBarrier;
  // Of the whole vector, or of one block of an exchange. 0 for an irregular exchange.
  size_t bytes = 0;
  uint32_t root = 0;
  std::optional<Reduction> reduction = std::nullopt;
  // The host MPI will refuse it without communicating, so the members need not agree on this.
  bool erroneous = false;
};

using card::Block;

// One member's data, by the rules of card::Collective.
struct Buffers {
  const void* source = nullptr;
  void* destination = nullptr;
  // For an irregular routine: the lists of the buffers that have a block for each member.
  std::vector<Block> source_blocks = {};
  std::vector<Block> destination_blocks = {};
  // For those and a reduce-scatter: the size of the buffer that has not.
  size_t single_bytes = 0;
};

}  // namespace tutti::core
