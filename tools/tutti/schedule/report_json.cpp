// Written as text: a tree of JSON values for the largest ring's 4 million hops would be far larger.
#include <fmt/format.h>

#include <iterator>

#include "collectives/schedules/planner.hpp"
#include "collectives/schedules/routes.hpp"
#include "tools/tutti/schedule/report.hpp"

namespace tutti::cli {
namespace {

void append_message(std::string& text, const Topology& topology, const ScheduledMessage& message) {
  const auto out = std::back_inserter(text);
  fmt::format_to(
      out, R"({{"src": {0}, "dst": {1}, "x_direction": {2}, "y_direction": {3}, "path": [{0})",
      message.source, message.destination, static_cast<int>(message.x_direction),
      static_cast<int>(message.y_direction));
  for (const Hop& hop : hops_of(topology, message)) fmt::format_to(out, ", {}", hop.to);
  text += "]}";
}

}  // namespace

std::string schedule_json(const Topology& topology, const Schedule& schedule) {
  std::string text = fmt::format(R"({{"format": 1, "fabric": "{}", "lower_bound": {}, "phases": [)",
                                 topology.name(), phase_bound(topology).phases());
  for (const Phase& phase : schedule) {
    text += &phase == schedule.data() ? "\n [" : ",\n [";
    for (const ScheduledMessage& message : phase) {
      if (&message != phase.data()) text += ",\n  ";
      append_message(text, topology, message);
    }
    text += "]";
  }
  text += "]}\n";
  return text;
}

}  // namespace tutti::cli
