// A collective call, in terms that do not depend on the programming interface it came through.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "hls/interface/reduction.hpp"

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

// Each part is missing if only the host MPI knows it.
struct Reduction {
  std::optional<hls::Operation> operation;
  std::optional<hls::ElementType> type;
};

// What is equal on every member, and so may decide the path.
struct Call {
  Routine routine = Routine::kBarrier;
  size_t bytes = 0;
  uint32_t root = 0;
  std::optional<Reduction> reduction = std::nullopt;
  // The host MPI will refuse it without communicating, so the members need not agree on this.
  bool erroneous = false;
};

// One member's data, without gaps. Either the same memory or disjoint; null where unused.
struct Buffers {
  const void* source = nullptr;
  void* destination = nullptr;
};

}  // namespace tutti::core
