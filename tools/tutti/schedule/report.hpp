// The forms in which `tutti schedule` shows a valid schedule.
#pragma once

#include <string>

#include "collectives/schedules/schedule.hpp"
#include "collectives/topology.hpp"

namespace tutti::cli {

std::string schedule_summary(const Topology& topology, const Schedule& schedule);
std::string schedule_json(const Topology& topology, const Schedule& schedule);
std::string schedule_svg(const Topology& topology, const Schedule& schedule);

}  // namespace tutti::cli
