#pragma once

#include <string>

#include "tools/tutti/route/outcome.hpp"

namespace tutti::route {

// In these, options.rank_order is set if that file is written.
std::string report_text(const Options& options, const Outcome& outcome);
std::string report_json(const Options& options, const Outcome& outcome);
std::string report_svg(const Options& options, const Outcome& outcome);

// The outcome must have a schedule.
std::string schedule_file(const Outcome& outcome);

// One set of tables, as the text and the picture show it.
struct Panel {
  std::string caption;
  const switched::ShiftLoads* loads;
  const switched::Job* job;
};
std::vector<Panel> panels_of(const Options& options, const Outcome& outcome);

// At most `count` bars, each the worst of some neighbouring shifts.
std::vector<uint32_t> bars_of(const std::vector<uint32_t>& loads, size_t count);

// The first port between switches that sends the worst load, if that is above 1.
std::optional<switched::Plug> busiest_port(const switched::Network& network,
                                           const switched::ShiftLoads& loads);

size_t count_contended(const switched::ShiftLoads& loads);

// Why the new tables leave some load above 1.
std::string obstacle_of(const Options& options, const Outcome& outcome);

}  // namespace tutti::route
