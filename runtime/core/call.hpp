// A collective call, in terms that do not depend on the programming interface it came through.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "collectives/collective_kind.hpp"
#include "runtime/core/path.hpp"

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

// The first path that can do all of a reduction.
enum class Folding : uint8_t {
  kCard,
  kOperationInSoftware,  // The card lacks the operation.
  kDatatypeInSoftware,   // The card lacks the datatype.
  kOperationInHostMpi,   // Tutti cannot apply the operation.
  kDatatypeInHostMpi,    // Tutti cannot reduce the datatype with it.
};

// What is equal on every member, and so may decide the path.
struct Call {
  Routine routine = Routine::kBarrier;
  // Of the whole vector, or of one block of an exchange. 0 for an irregular exchange.
  size_t bytes = 0;
  // These three are about a reduction.
  Folding folding = Folding::kCard;
  bool commutes = true;
  size_t element_bytes = 1;
  // Nonblocking or persistent.
  bool nonblocking = false;
  // False for a call that Tutti makes for itself, which the report leaves out.
  bool counted = true;
  // Set where the programming interface already knows that the host MPI must run it.
  std::optional<Reason> left_to_host = std::nullopt;
};

// The call without a v in its name. `bytes` is the vector or a block.
constexpr Call plain_call(CollectiveKind kind, size_t bytes, uint32_t members) {
  Call call = {.bytes = kind == CollectiveKind::kReduceScatter ? bytes * members : bytes};
  while (kind_of(call.routine) != kind || is_irregular(call.routine)) {
    call.routine = static_cast<Routine>(static_cast<int>(call.routine) + 1);
  }
  return call;
}

}  // namespace tutti::core
