#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "collectives/topology.hpp"
#include "collectives/tree_shape.hpp"
#include "hls/interface/reduction.hpp"
#include "sim/engine.hpp"
#include "sim/profile.hpp"

namespace tutti::cli {

enum class Call : uint8_t { kBarrier, kBroadcast, kReduce, kAllreduce, kSend };

// Each in the order of its enum.
constexpr std::array<std::string_view, 5> kCallNames = {"barrier", "bcast", "reduce", "allreduce",
                                                        "send"};
constexpr std::array<std::string_view, hls::kElementTypes> kTypeNames = {"i32", "i64", "u32",
                                                                         "u64", "f32", "f64"};
constexpr std::array<std::string_view, hls::kOperations> kOperationNames = {"sum", "min", "max"};

// One call to simulate. Rank n runs on node n.
struct Experiment {
  Call call = Call::kBarrier;
  Topology topology = Topology::ring(1);
  sim::Profile profile{};
  sim::Engine engine = sim::Engine::kNative;
  uint64_t bytes = 0;
  hls::ElementType type = hls::ElementType::kF64;
  hls::Operation operation = hls::Operation::kSum;
  uint32_t root = 0;  // Also the sender.
  uint32_t receiver = 1;
  std::optional<TreeShape> tree = std::nullopt;  // None leaves the choice to the driver.
  bool staged = false;
  uint64_t seed = 1;

  uint32_t ranks() const { return topology.node_count(); }
  bool reduces() const { return call == Call::kReduce || call == Call::kAllreduce; }
  bool has_root() const { return call == Call::kReduce || call == Call::kBroadcast; }
  bool takes_part(uint32_t rank) const {
    return call != Call::kSend || rank == root || rank == receiver;
  }
  bool gives_data(uint32_t rank) const { return reduces() || rank == root; }
  bool gets_result(uint32_t rank) const {
    if (call == Call::kSend) return rank == receiver;
    return !has_root() || (rank == root) == (call == Call::kReduce);
  }

  std::string_view call_name() const { return kCallNames.at(static_cast<size_t>(call)); }
  std::string_view type_name() const { return kTypeNames.at(static_cast<size_t>(type)); }
  std::string_view operation_name() const {
    return kOperationNames.at(static_cast<size_t>(operation));
  }
};

}  // namespace tutti::cli
