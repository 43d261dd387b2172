#include <fmt/format.h>

#include "collectives/schedules/construction.hpp"
#include "collectives/schedules/planner.hpp"
#include "tools/tutti/schedule/report.hpp"

namespace tutti::cli {

std::string schedule_summary(const Topology& topology, const Schedule& schedule) {
  const PhaseBound bound = phase_bound(topology);
  size_t messages = 0;
  for (const Phase& phase : schedule) messages += phase.size();
  const auto excess = static_cast<double>(schedule.size() - bound.phases());
  const std::string verdict =
      excess == 0 ? "optimal"
                  : fmt::format("{:.1f}% over the bound", 100 * excess / bound.phases());
  return fmt::format(
      "fabric       {}\n"
      "messages     {}\n"
      "phases       {} ({})\n"
      "lower bound  {} (endpoints need {}, links {})\n"
      "method       {}\n",
      topology.name(), messages, schedule.size(), verdict, bound.phases(), bound.endpoints,
      bound.links, construction_applies(topology) ? "construction" : "greedy, then search");
}

}  // namespace tutti::cli
