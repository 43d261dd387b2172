#include <fmt/core.h>

#include <algorithm>

#include "tools/tutti/route/report.hpp"

namespace tutti::route {
namespace {

using switched::worst_of;

constexpr size_t kColumns = 72;
constexpr uint32_t kRows = 8;

std::string chart(const std::vector<uint32_t>& loads) {
  if (loads.empty()) return "";
  const std::vector<uint32_t> bars = bars_of(loads, kColumns);
  const uint32_t worst = worst_of(loads);
  const uint32_t rows = std::min(worst, kRows);
  std::string text;
  for (uint32_t row = rows; row > 0; --row) {
    const uint32_t load = row == 1 ? 1 : 1 + (worst - 1) * (row - 1) / (rows - 1);
    text += fmt::format("{:5} |", load);
    for (const uint32_t bar : bars) text += bar >= load ? '#' : ' ';
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text + fmt::format("       shift 1 to {}\n", loads.size());
}

std::string verdict(const Options& options, const Outcome& outcome) {
  const Routed& after = *outcome.after;
  std::string text;
  if (count_contended(after.loads) == 0) {
    text = "No shift contends.\n";
  } else {
    text = "Cannot reach load 1. " + obstacle_of(options, outcome) + "\n";
    if (after.routing.padded_modulus) {
      text += fmt::format(
          "An all-to-all has load 1 under these tables if it shifts modulo {} and skips the absent "
          "ranks.\n",
          *after.routing.padded_modulus);
    }
  }
  text +=
      fmt::format("Wrote the tables to '{}'. Load them with opensm -R file -U.\n", *options.output);
  if (after.given_order_load) {
    text += fmt::format(
        "The given rank order is an obstacle: start the job with the host file '{}'.\n"
        "In the given order these tables have load {}; --keep-order routes for that order.\n",
        *options.rank_order, *after.given_order_load);
  } else if (options.rank_order) {
    text += fmt::format("Wrote the rank order, unchanged, to '{}'.\n", *options.rank_order);
  }
  return text;
}

}  // namespace

std::string report_text(const Options& options, const Outcome& outcome) {
  const switched::Network& network = outcome.subnet.network;
  std::string text =
      fmt::format("Hosts in the job: {}. Host ports: {}. Switches: {}", outcome.job().size(),
                  network.hosts().size(), network.switches().size());
  text += outcome.levels > 1 ? fmt::format(", on {} levels.\n", outcome.levels) : ".\n";
  if (const switched::Job& several = outcome.placement.with_other_ports; !several.empty()) {
    text += fmt::format(
        "Hosts with several ports: {}. Each uses its first, such as port {} of '{}'; see "
        "--adapter.\n",
        several.size(), outcome.subnet.addresses[several[0]].port, network.name(several[0]));
  }
  for (const Panel& panel : panels_of(options, outcome)) {
    text += "\n" + panel.caption + "\n" + chart(panel.loads->by_shift);
    if (const auto port = busiest_port(network, *panel.loads)) {
      text += fmt::format("A busiest link: port {} of '{}', to '{}'\n", port->port,
                          network.name(port->node), network.name(network.peer(*port).node));
    }
  }
  text += "\n";
  if (outcome.table_fault) {
    text += "In the given tables, counting routes from and to switches, " + *outcome.table_fault +
            ".\n";
  }
  if (outcome.after) text += verdict(options, outcome);
  if (const std::optional<Schedule>& schedule = outcome.schedule) {
    text += fmt::format(
        "Wrote a ring of load {} and an all-to-all of load {} in {} phases to '{}'.\n",
        schedule->ring_load, schedule->phase_load, schedule->phases.size(), *options.schedule);
  }
  return text;
}

}  // namespace tutti::route
