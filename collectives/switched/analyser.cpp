#include "collectives/switched/analyser.hpp"

#include <algorithm>
#include <bitset>

#include "collectives/input_error.hpp"

namespace tutti::switched {
namespace {

std::string pair_text(const Network& network, Node source, Node destination) {
  return "from '" + network.name(source) + "' to '" + network.name(destination) + "'";
}

// Calls visit(plug) for each port that a message leaves by. choose(at, hop) is a switch's choice.
void follow(const Network& network, Node source, Node destination, const auto& choose,
            const auto& visit) {
  size_t hop = 0;
  for (Node at = source; at != destination;) {
    const bool switches = network.is_switch(at);
    const Plug exit{at, switches ? choose(at, hop++) : kHostPort};
    const Node next = network.peer(exit).node;
    if (next == kNoNode || (next != destination && !network.is_switch(next))) {
      throw InputError("the route " + pair_text(network, source, destination) + " is lost at '" +
                       network.name(at) + "'");
    }
    if (hop > network.switches().size()) {
      throw InputError("the route " + pair_text(network, source, destination) + " loops through '" +
                       network.name(at) + "'");
    }
    visit(exit);
    at = next;
  }
}

// For each link, the ports of the next switch that its messages may wait for.
using Turns = std::vector<std::bitset<Network::kMaxPorts + 1>>;

// Takes away links that nothing waits for, until none or only circles and their tails remain.
bool has_circle(const Network& network, const Turns& turns) {
  std::vector<uint32_t> waiters(network.links());
  const auto for_each_awaited = [&](Plug from, const auto& visit) {
    const Node next = network.peer(from).node;
    for (Port port = 1; port <= network.ports(next); ++port) {
      if (turns[network.link(from)][port]) visit(Plug{next, port});
    }
  };
  std::vector<Plug> free;
  for (const Node at : network.switches()) {
    for (const Port port : network.trunks(at)) free.push_back({at, port});
  }
  for (const Plug from : free)
    for_each_awaited(from, [&](Plug to) { ++waiters[network.link(to)]; });
  std::erase_if(free, [&](Plug from) { return waiters[network.link(from)] != 0; });
  while (!free.empty()) {
    const Plug from = free.back();
    free.pop_back();
    for_each_awaited(from, [&](Plug to) {
      if (--waiters[network.link(to)] == 0) free.push_back(to);
    });
  }
  return worst_of(waiters) != 0;
}

std::optional<std::string> find_step_fault(const Network& network, const Step& step) {
  try {
    const uint32_t load = step_load(network, step);
    if (load > 1) return "a link carries " + std::to_string(load) + " messages";
  } catch (const InputError& error) {
    return error.what();
  }
  return std::nullopt;
}

}  // namespace

uint32_t worst_of(const std::vector<uint32_t>& loads) {
  return loads.empty() ? 0 : std::ranges::max(loads);
}

ShiftLoads analyse_shifts(const Network& network, const Tables& tables, const Job& job,
                          uint32_t modulus) {
  ShiftLoads worst{{}, std::vector<uint32_t>(network.links())};
  std::vector<uint32_t> loads;
  for (uint32_t distance = 1; distance < modulus; ++distance) {
    loads.assign(network.links(), 0);
    uint32_t most = 0;
    const auto count = [&](Plug exit) {
      const uint32_t link = network.link(exit);
      most = std::max(most, ++loads[link]);
      worst.by_link[link] = std::max(worst.by_link[link], loads[link]);
    };
    for (uint32_t rank = 0; rank < job.size(); ++rank) {
      const uint32_t partner = (rank + distance) % modulus;
      if (partner >= job.size()) continue;
      follow(
          network, job[rank], job[partner],
          [&](Node at, size_t) { return tables.port(at, job[partner]); }, count);
    }
    worst.by_shift.push_back(most);
  }
  return worst;
}

std::vector<uint32_t> shift_loads(const Network& network, const Tables& tables, const Job& job,
                                  uint32_t modulus) {
  return analyse_shifts(network, tables, job, modulus).by_shift;
}

uint32_t step_load(const Network& network, const Step& step) {
  std::vector<uint32_t> loads(network.links());
  for (const Message& message : step) {
    const std::vector<Port>& route = message.route;
    size_t used = 0;
    follow(
        network, message.source, message.destination,
        [&](Node, size_t) { return used < route.size() ? route[used++] : kNoPort; },
        [&](Plug exit) { ++loads[network.link(exit)]; });
    if (used < route.size()) {
      throw InputError("the route " + pair_text(network, message.source, message.destination) +
                       " goes on after its end");
    }
  }
  return worst_of(loads);
}

std::optional<std::string> find_table_fault(const Network& network, const Tables& tables) {
  Turns turns(network.links());
  for (const Node source : network.switches()) {
    if (tables.port(source, source) != kOwnPort) {
      return "'" + network.name(source) + "' does not keep its own messages";
    }
    for (Node destination = 0; destination < network.nodes(); ++destination) {
      Plug last;
      const auto turn = [&](Plug exit) {
        if (last.node != kNoNode && network.is_switch(network.peer(exit).node)) {
          turns[network.link(last)][exit.port] = true;
        }
        last = exit;
      };
      try {
        follow(
            network, source, destination,
            [&](Node at, size_t) { return tables.port(at, destination); }, turn);
      } catch (const InputError& error) {
        return error.what();
      }
    }
  }
  if (has_circle(network, turns)) return "links can wait for each other in a circle";
  return std::nullopt;
}

std::optional<std::string> find_exchange_fault(const Network& network, const Job& job,
                                               const std::vector<Step>& steps) {
  std::vector<std::vector<bool>> owed(network.nodes(), std::vector<bool>(network.nodes()));
  for (const Node source : job) {
    for (const Node destination : job) owed[source][destination] = source != destination;
  }
  for (size_t index = 0; index < steps.size(); ++index) {
    const std::string place = "step " + std::to_string(index) + ": ";
    if (const auto fault = find_step_fault(network, steps[index])) return place + *fault;
    for (const Message& message : steps[index]) {
      if (!owed[message.source][message.destination]) {
        return place + "one message too many goes " +
               pair_text(network, message.source, message.destination);
      }
      owed[message.source][message.destination] = false;
    }
  }
  for (const Node source : job) {
    for (const Node destination : job) {
      if (owed[source][destination])
        return "nothing goes " + pair_text(network, source, destination);
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_ring_fault(const Network& network, const Job& job,
                                           const Step& step) {
  if (auto fault = find_step_fault(network, step)) return fault;
  if (job.size() < 2 && step.empty()) return std::nullopt;
  std::vector<Node> next(network.nodes(), kNoNode);
  for (const Message& message : step) next[message.source] = message.destination;
  Job visited;
  for (Node at = job.at(0); at != kNoNode && visited.size() < job.size(); at = next[at]) {
    visited.push_back(at);
  }
  if (step.size() != job.size() || next[visited.back()] != job[0] ||
      !std::ranges::is_permutation(visited, job)) {
    return "the messages are not one ring through the job";
  }
  return std::nullopt;
}

}  // namespace tutti::switched
