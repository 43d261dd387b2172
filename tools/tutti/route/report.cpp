// What the reports share.
#include "tools/tutti/route/report.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tutti::route {

using switched::ShiftLoads;
using switched::worst_of;

std::vector<Panel> panels_of(const Options& options, const Outcome& outcome) {
  std::vector<Panel> panels;
  const auto add = [&](const char* title, const ShiftLoads& loads, const switched::Job& job) {
    panels.push_back(
        {fmt::format("{}: worst link load {}; {} of {} shifts contend", title,
                     worst_of(loads.by_shift), count_contended(loads), loads.by_shift.size()),
         &loads, &job});
  };
  if (outcome.before) {
    const char* const given = outcome.after ? "Before, under the given tables" : "Given tables";
    add(options.tables ? given : "Before, routed by physical address", *outcome.before,
        outcome.placement.job);
  }
  if (outcome.after) {
    add(outcome.after->given_order_load ? "After, in the new rank order" : "After",
        outcome.after->loads, outcome.job());
  }
  return panels;
}

std::vector<uint32_t> bars_of(const std::vector<uint32_t>& loads, size_t count) {
  std::vector<uint32_t> bars(std::min(count, loads.size()));
  for (size_t shift = 0; shift < loads.size(); ++shift) {
    uint32_t& bar = bars[shift * bars.size() / loads.size()];
    bar = std::max(bar, loads[shift]);
  }
  return bars;
}

std::optional<switched::Plug> busiest_port(const switched::Network& network,
                                           const ShiftLoads& loads) {
  const uint32_t worst = worst_of(loads.by_shift);
  for (const switched::Node at : network.switches()) {
    for (const switched::Port port : network.trunks(at)) {
      if (worst > 1 && loads.by_link[network.link({at, port})] == worst) return {{at, port}};
    }
  }
  return std::nullopt;
}

size_t count_contended(const ShiftLoads& loads) {
  return std::ranges::count_if(loads.by_shift, [](uint32_t load) { return load > 1; });
}

std::string obstacle_of(const Options& options, const Outcome& outcome) {
  const switched::LoadBound& bound = outcome.after->routing.bound;
  if (bound.load > 1) {
    return fmt::format(
        "In one shift, {} messages share the {} upward cable{} of {}'{}', so no routing in this "
        "order is below load {}.",
        bound.messages, bound.cables, bound.cables == 1 ? "" : "s",
        bound.whole_pod ? "the pod of " : "", outcome.subnet.network.name(bound.leaf), bound.load);
  }
  return fmt::format("The cables suffice, but no destination tables were found for it{}.",
                     options.keep_order ? " in this rank order" : "");
}

}  // namespace tutti::route
