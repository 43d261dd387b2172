#include "tools/tutti/route/formats/subnet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "collectives/input_error.hpp"
#include "tools/tutti/route/formats/node_records.hpp"
#include "tools/tutti/route/formats/text.hpp"

namespace tutti::route {
namespace {

using switched::Node;
using switched::Plug;
using switched::Port;

// NVIDIA's switches hold one of these each, for SHARP.
constexpr std::string_view kEmbeddedMark = "Aggregation Node";

const CableRecord* cable_at(const NodeRecord& node, uint32_t port) {
  const auto found = std::ranges::find(node.cables, port, &CableRecord::port);
  return found == node.cables.end() ? nullptr : &*found;
}

class Builder {
 public:
  explicit Builder(const std::vector<NodeRecord>& records) {
    for (const NodeRecord& node : records) {
      const auto [first, is_new] = by_id_.emplace(node.id, &node);
      if (is_new) continue;
      refuse_line(node.line, fmt::format("'{}' is described twice, first on line {}", node.id,
                                         first->second->line));
    }
    std::vector<const NodeRecord*> ordered;
    for (const NodeRecord& node : records) {
      for (const CableRecord& cable : node.cables) check_other_end(node, cable);
      ordered.push_back(&node);
    }
    std::ranges::sort(ordered, [](const NodeRecord* one, const NodeRecord* other) {
      const int order = strverscmp(one->description.c_str(), other->description.c_str());
      return order != 0 ? order < 0 : one->id < other->id;
    });
    for (const NodeRecord* node : ordered) add(*node);
    for (const auto& [cable, plug] : plugs_) {
      if (subnet.network.peer(plug).node != switched::kNoNode) continue;
      subnet.network.connect(plug,
                             plugs_.at(cable_at(*by_id_.at(cable->peer_id), cable->peer_port)));
    }
  }

  Subnet subnet;

 private:
  void check_other_end(const NodeRecord& node, const CableRecord& cable) const {
    const auto refuse = [&](const std::string& fault) {
      refuse_line(cable.line,
                  fmt::format("port {} of '{}' leads to {}", cable.port, node.description, fault));
    };
    const auto peer = by_id_.find(cable.peer_id);
    if (peer == by_id_.end()) {
      refuse("'" + cable.peer_id + "', which the file never describes; is it cut off?");
    }
    const CableRecord* const back = cable_at(*peer->second, cable.peer_port);
    if (back == &cable) refuse("itself");
    if (back != nullptr && back->peer_id == node.id && back->peer_port == cable.port) return;
    refuse(fmt::format("port {} of '{}', {}", cable.peer_port, peer->second->description,
                       back == nullptr ? "which lists no such cable; is the file cut off?"
                                       : fmt::format("but line {} disagrees", back->line)));
  }

  void add(const NodeRecord& node) {
    if (node.cables.empty()) {
      refuse_line(node.line, "'" + node.description + "' has no cables; is the file cut off?");
    }
    switched::Network& network = subnet.network;
    if (node.is_switch) {
      const Node added = network.add_switch(node.description, node.ports);
      add_address(node.address, node.line);
      for (const CableRecord& cable : node.cables) {
        plugs_[&cable] = {added, static_cast<Port>(cable.port)};
      }
      return;
    }
    const bool embedded = node.description.find(kEmbeddedMark) != std::string::npos;
    for (const CableRecord& cable : node.cables) {
      const Node added = embedded ? network.add_embedded_host(node.description)
                                  : network.add_host(node.description);
      add_address(cable.address, cable.line);
      plugs_[&cable] = {added, switched::kHostPort};
    }
  }

  void add_address(const Address& address, size_t line) {
    if (address.lid == 0 && address.port_guid == 0) {
      refuse_line(line, "the port has neither a LID nor a GUID");
    }
    if (address.port_guid != 0 && !guid_lines_.emplace(address.port_guid, line).second) {
      refuse_line(line, fmt::format("port GUID {:#x} is also on line {}", address.port_guid,
                                    guid_lines_[address.port_guid]));
    }
    for (uint32_t lid = address.lid; address.lid != 0 && lid < address.lid + address.lids; ++lid) {
      if (lid > kLastUnicastLid) refuse_line(line, fmt::format("LID {} is not unicast", lid));
      if (lid_lines_[lid] != 0) {
        refuse_line(line, fmt::format("LID {} is also on line {}", lid, lid_lines_[lid]));
      }
      lid_lines_[lid] = line;
    }
    subnet.addresses.push_back(address);
  }

  std::map<std::string_view, const NodeRecord*> by_id_;
  std::map<const CableRecord*, Plug> plugs_;
  std::map<uint64_t, size_t> guid_lines_;
  std::vector<size_t> lid_lines_ = std::vector<size_t>(kLastUnicastLid + 1);
};

}  // namespace

Subnet parse_subnet(std::string_view text) {
  const std::vector<NodeRecord> records = parse_node_records(text);
  if (records.empty()) {
    throw InputError("it describes no switch; give the output of ibnetdiscover, without -l or -p");
  }
  return Builder(records).subnet;
}

}  // namespace tutti::route
