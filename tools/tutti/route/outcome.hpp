// What `tutti route` reads and works out. The reports only present it.
#pragma once

#include <optional>
#include <string>

#include "collectives/switched/analyser.hpp"
#include "collectives/switched/job_router.hpp"
#include "tools/tutti/route/formats/placement.hpp"

namespace tutti::route {

struct Options {
  std::string topology;
  std::string hosts;
  std::string adapter;
  std::optional<std::string> tables;
  std::optional<std::string> output;
  std::optional<std::string> rank_order;
  std::optional<std::string> schedule;
  std::optional<std::string> svg;
  bool keep_order = false;
  bool json = false;
};

// A ring and an all-to-all for senders that choose their own routes.
struct Schedule {
  bool on_plain_tree = false;  // else the phases are a fat tree's shifts
  switched::Step ring;
  std::vector<switched::Step> phases;
  uint32_t ring_load = 0;
  uint32_t phase_load = 0;
};

struct Routed {
  switched::JobRouting routing;
  switched::ShiftLoads loads;
  // Where the order has changed: the worst load if the job starts in the given one all the same.
  std::optional<uint32_t> given_order_load;
};

struct Outcome {
  Subnet subnet;
  Placement placement;
  uint32_t levels = 0;  // 0 unless the network had to be a fat tree
  // Under the given tables, or else under routing by physical address.
  std::optional<switched::ShiftLoads> before;
  // What is wrong with the given tables, apart from the job's own routes.
  std::optional<std::string> table_fault;
  std::optional<Routed> after;
  std::optional<Schedule> schedule;

  // The order to start the job in.
  const switched::Job& job() const { return after ? after->routing.job : placement.job; }
};

// Writes nothing. Throws InputError, with the file's name.
Outcome work_out(const Options& options);

}  // namespace tutti::route
