#include <nlohmann/json.hpp>

#include "tools/tutti/route/report.hpp"

namespace tutti::route {
namespace {

using Json = nlohmann::ordered_json;

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json loads_json(const switched::Network& network, const switched::ShiftLoads& loads) {
  Json busiest;
  if (const auto port = busiest_port(network, loads)) {
    busiest = {{"from", network.name(port->node)},
               {"port", port->port},
               {"to", network.name(network.peer(*port).node)}};
  }
  return {{"worst_load", switched::worst_of(loads.by_shift)},
          {"contended_shifts", count_contended(loads)},
          {"busiest_link", busiest},
          {"loads", loads.by_shift}};
}

Json after_json(const Options& options, const Outcome& outcome) {
  const Routed& after = *outcome.after;
  Json json = loads_json(outcome.subnet.network, after.loads);
  json["method"] = method_name(after.routing.method);
  json["lower_bound"] = after.routing.bound.load;
  json["obstacle"] =
      count_contended(after.loads) == 0 ? Json() : Json(obstacle_of(options, outcome));
  json["padded_modulus"] = or_null(after.routing.padded_modulus);
  json["given_order_load"] = or_null(after.given_order_load);
  return json;
}

std::vector<std::string> names_in_order(const Outcome& outcome) {
  std::vector<std::string> names;
  for (const switched::Node host : outcome.job()) names.push_back(outcome.placement.names[host]);
  return names;
}

// Written directly, because there may be a million messages.
void add_step(std::string& text, const switched::Step& step,
              const std::vector<std::string>& ranks) {
  text += '[';
  for (const switched::Message& message : step) {
    if (&message != step.data()) text += ',';
    text += R"({"src":)" + ranks[message.source] + R"(,"dst":)" + ranks[message.destination];
    text += R"(,"ports":[)";
    for (const switched::Port port : message.route) text += std::to_string(port) + ',';
    text.back() = ']';
    text += '}';
  }
  text += ']';
}

}  // namespace

std::string report_json(const Options& options, const Outcome& outcome) {
  const switched::Network& network = outcome.subnet.network;
  Json json = {{"format", 1},
               {"hosts", names_in_order(outcome)},
               {"reordered", outcome.job() != outcome.placement.job},
               {"rank_order_file", or_null(options.rank_order)},
               {"hosts_with_several_ports", outcome.placement.with_other_ports.size()},
               {"host_ports", network.hosts().size()},
               {"switches", network.switches().size()}};
  if (outcome.levels != 0) json["levels"] = outcome.levels;
  if (outcome.before) {
    json["before"] = loads_json(network, *outcome.before);
    json["before"]["tables"] = options.tables ? "given" : "physical";
    json["before"]["fault"] = or_null(outcome.table_fault);
  }
  if (outcome.after) json["after"] = after_json(options, outcome);
  if (const std::optional<Schedule>& schedule = outcome.schedule) {
    json["schedule"] = {{"method", schedule->on_plain_tree ? "tree" : "shifts"},
                        {"ring_load", schedule->ring_load},
                        {"phases", schedule->phases.size()},
                        {"worst_load", schedule->phase_load}};
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string schedule_file(const Outcome& outcome) {
  std::vector<std::string> ranks(outcome.subnet.network.nodes());
  for (size_t rank = 0; rank < outcome.job().size(); ++rank) {
    ranks[outcome.job()[rank]] = std::to_string(rank);
  }
  std::string text = R"({"format":1,"hosts":)" + Json(names_in_order(outcome)).dump();
  text += ",\n\"ring\":";
  add_step(text, outcome.schedule->ring, ranks);
  text += ",\n\"phases\":[";
  for (const switched::Step& phase : outcome.schedule->phases) {
    text += &phase == outcome.schedule->phases.data() ? "\n" : ",\n";
    add_step(text, phase, ranks);
  }
  return text + "]}\n";
}

}  // namespace tutti::route
