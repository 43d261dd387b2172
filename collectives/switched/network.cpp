#include "collectives/switched/network.hpp"

#include <utility>

#include "collectives/input_error.hpp"

namespace tutti::switched {

Node Network::add_host(std::string name) {
  if (hosts_.size() == kMaxHosts) {
    throw InputError("a network may have at most " + std::to_string(kMaxHosts) + " host ports");
  }
  return add(std::move(name), 1, false);
}

Node Network::add_embedded_host(std::string name) {
  const Node host = add_host(std::move(name));
  nodes_[host].is_embedded = true;
  return host;
}

Node Network::add_switch(std::string name, uint32_t ports) {
  if (switches_.size() == kMaxSwitches) {
    throw InputError("a network may have at most " + std::to_string(kMaxSwitches) + " switches");
  }
  if (ports == 0 || ports > kMaxPorts) {
    throw InputError("switch '" + name + "' has " + std::to_string(ports) +
                     " ports; a switch may have 1 to " + std::to_string(kMaxPorts));
  }
  return add(std::move(name), static_cast<Port>(ports), true);
}

Node Network::add(std::string name, Port ports, bool is_switch) {
  const Node node = nodes();
  std::vector<Node>& kind = is_switch ? switches_ : hosts_;
  nodes_.push_back({links(), static_cast<uint32_t>(kind.size()), ports, is_switch});
  kind.push_back(node);
  names_.push_back(std::move(name));
  peers_.resize(peers_.size() + ports);
  return node;
}

void Network::connect(Plug one, Plug other) {
  for (const Plug end : {one, other}) {
    const std::string port = "port " + std::to_string(end.port);
    if (!has_port(end)) throw InputError("'" + name(end.node) + "' has no " + port);
    if (peer(end).node != kNoNode) {
      throw InputError(port + " of '" + name(end.node) + "' has two cables");
    }
  }
  peers_[link(one)] = other;
  peers_[link(other)] = one;
}

void Network::disconnect(Plug end) {
  const Plug other = peer(end);
  if (other.node != kNoNode) peers_[link(end)] = peers_[link(other)] = Plug{};
}

std::vector<Port> Network::trunks(Node node) const {
  std::vector<Port> found;
  for (Port port = 1; port <= ports(node); ++port) {
    const Node other = peer({node, port}).node;
    if (other != kNoNode && is_switch(other)) found.push_back(port);
  }
  return found;
}

Tables::Tables(const Network& network) : rows_(network.nodes()) {
  for (const Node at : network.switches()) rows_[at].assign(network.nodes(), kNoPort);
}

Step shift_step(const Job& job, uint32_t distance, uint32_t modulus) {
  Step step;
  for (uint32_t rank = 0; rank < job.size(); ++rank) {
    const uint32_t partner = (rank + distance) % modulus;
    if (partner < job.size() && partner != rank) step.push_back({job[rank], job[partner], {}});
  }
  return step;
}

void check_job(const Network& network, const Job& job) {
  if (job.empty()) throw InputError("the job has no hosts");
  std::vector<bool> seen(network.nodes());
  for (const Node host : job) {
    if (host >= network.nodes() || network.is_switch(host)) {
      throw InputError("node " + std::to_string(host) + " is not a host");
    }
    if (seen[host]) throw InputError("host '" + network.name(host) + "' is in the job twice");
    seen[host] = true;
    if (network.trunks(host).empty()) {
      throw InputError("host '" + network.name(host) + "' has no cable to a switch");
    }
  }
}

}  // namespace tutti::switched
