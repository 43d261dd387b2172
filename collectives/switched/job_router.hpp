// Job-aware routing, after Moody: tables under which the shifts of one job do not contend.
#pragma once

#include <optional>
#include <string_view>

#include "collectives/switched/fat_tree.hpp"
#include "collectives/switched/load_bound.hpp"

namespace tutti::switched {

constexpr uint32_t kMaxJobHosts = 4096;

enum class TableMethod { kModulo, kBlocks, kSearch };
std::string_view method_name(TableMethod method);

enum class RankOrder {
  kKeep,
  kMayChange,  // to the tree's, and only if that lowers the worst load, or else the mean
};

struct JobRouting {
  Job job;  // in the order that the tables are for
  // Complete and free of deadlock. Other hosts are routed by physical address.
  Tables tables;
  TableMethod method;
  std::vector<uint32_t> loads;  // of the shifts by 1 up
  LoadBound bound;
  // Where some load is above 1: a modulus whose padded shifts all have load 1 under these tables.
  std::optional<uint32_t> padded_modulus;
};

// Where the loads are above 1, route_step() may do better. Throws InputError for a bad job.
JobRouting route_job(const FatTree& tree, const Job& job, RankOrder order);

}  // namespace tutti::switched
