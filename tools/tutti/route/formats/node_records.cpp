// A record is a line for the node, and one for each cabled port:
//
//   switchguid=0x200002(200002)
//   Switch 4 "S-0000000000200002"   # "leaf2" base port 0 lid 4 lmc 0
//   [1] "H-000000000010000c"[1](10000d)   # "node04 HCA-1" lid 10 4xEDR
//
//   Ca 2 "H-000000000010000c"   # "node04 HCA-1"
//   [1](10000d) "S-0000000000200002"[1]   # lid 10 lmc 0 "leaf2" lid 4 4xEDR
//
// Other lines, such as chassis headings and warnings, are passed over. That cannot hide damage,
// because every cable must be listed from both ends.
#include "tools/tutti/route/formats/node_records.hpp"

#include <algorithm>
#include <utility>

#include "collectives/input_error.hpp"
#include "tools/tutti/route/formats/text.hpp"

namespace tutti::route {
namespace {

using switched::Network;

constexpr uint32_t kMostLmc = 7;

[[noreturn]] void refuse_missing(const std::string& what) {
  throw InputError("expected " + what + "; the line is cut off, or is not ibnetdiscover's");
}

uint32_t within(std::optional<uint64_t> value, uint32_t least, uint32_t most,
                const std::string& what) {
  if (!value) refuse_missing("a " + what);
  if (*value < least || *value > most) {
    throw InputError("the " + what + " is " + std::to_string(*value) + ", and must be from " +
                     std::to_string(least) + " to " + std::to_string(most));
  }
  return static_cast<uint32_t>(*value);
}

std::string take_id(Cursor& cursor) {
  const std::optional<std::string_view> id = cursor.take_quoted();
  if (!id) refuse_missing("a node's identifier in quotes");
  return clean_name(*id);
}

// [3], or [3][ext 15] in a chassis.
uint32_t take_port(Cursor& cursor) {
  if (!cursor.take("[")) refuse_missing("a port in brackets");
  const uint32_t port = within(cursor.take_number(), 1, Network::kMaxPorts, "port number");
  if (!cursor.take("]")) refuse_missing("']'");
  if (cursor.take("[ext") && !cursor.take_through("]")) refuse_missing("']'");
  return port;
}

// 0 if there is none.
uint64_t take_port_guid(Cursor& cursor) {
  if (!cursor.take("(")) return 0;
  cursor.take("0x");
  const std::optional<uint64_t> guid = cursor.take_number(16);
  if (!guid || !cursor.take(")")) refuse_missing("a port GUID in parentheses");
  return *guid;
}

void take_lids(Cursor& cursor, Address& address) {
  if (!cursor.take_through("lid")) refuse_missing("'lid'");
  address.lid = within(cursor.take_number(), 0, kLastUnicastLid, "LID");
  if (!cursor.take("lmc")) refuse_missing("'lmc'");
  address.lids = 1U << within(cursor.take_number(), 0, kMostLmc, "value for the LMC");
}

// It runs to the line's last quote, because it may hold quotes itself.
std::string take_description(Cursor& cursor) {
  const bool opens = cursor.take_through("\"");
  const std::string_view rest = cursor.rest();
  const size_t close = rest.rfind('"');
  if (!opens || close == std::string_view::npos) refuse_missing("a description in quotes");
  cursor = Cursor(rest.substr(close + 1));
  return clean_name(rest.substr(0, close));
}

class Reader {
 public:
  void read(std::string_view line, size_t number) {
    Cursor cursor(line);
    if (line.starts_with('[')) return read_cable(cursor, number);
    const bool is_switch = cursor.take("Switch");
    if (!is_switch && !cursor.take("Ca") && !cursor.take("Hca") && !cursor.take("Rt")) return;
    if (cursor.take("guid=")) {
      cursor.take("0x");
      announced_.node_guid = cursor.take_number(16).value_or(0);
      announced_.port_guid = take_port_guid(cursor);
    } else if (const std::optional<uint64_t> ports = cursor.take_number()) {
      read_node(cursor, {.line = number,
                         .is_switch = is_switch,
                         .ports = within(ports, 1, Network::kMaxPorts, "number of ports"),
                         .id = take_id(cursor),
                         .description = take_description(cursor),
                         .address = std::exchange(announced_, {}),
                         .cables = {}});
    }
  }

  std::vector<NodeRecord> nodes;

 private:
  void read_node(Cursor& cursor, NodeRecord node) {
    Address& address = node.address;
    if (Cursor id(node.id); address.node_guid == 0 && id.take_through("-")) {
      address.node_guid = id.take_number(16).value_or(0);
    }
    if (address.node_guid == 0) throw InputError("'" + node.id + "' has no GUID");
    if (address.port_guid == 0) address.port_guid = address.node_guid;
    if (node.description.empty()) node.description = node.id;
    if (node.is_switch) take_lids(cursor, address);
    if (nodes.size() == Network::kMaxHosts + Network::kMaxSwitches) {
      throw InputError("a network may have at most " + std::to_string(Network::kMaxHosts) +
                       " host ports and " + std::to_string(Network::kMaxSwitches) + " switches");
    }
    nodes.push_back(std::move(node));
  }

  void read_cable(Cursor& cursor, size_t number) {
    // Before the first node, this is a shell's prompt.
    if (nodes.empty()) return;
    NodeRecord& node = nodes.back();
    CableRecord cable;
    cable.line = number;
    cable.port = take_port(cursor);
    cable.address = {node.address.node_guid, take_port_guid(cursor), 0, 1, cable.port};
    cable.peer_id = take_id(cursor);
    cable.peer_port = take_port(cursor);
    if (!node.is_switch) {
      take_lids(cursor, cable.address);
      take_description(cursor);
    }
    const std::string port = "port " + std::to_string(cable.port);
    if (cable.port > node.ports) throw InputError("'" + node.description + "' has no " + port);
    if (std::ranges::count(node.cables, cable.port, &CableRecord::port) != 0) {
      throw InputError(port + " of '" + node.description + "' is listed twice");
    }
    node.cables.push_back(std::move(cable));
  }

  Address announced_;  // by a line such as switchguid=, for the next node
};

}  // namespace

std::vector<NodeRecord> parse_node_records(std::string_view text) {
  Reader reader;
  for_each_line(text, [&](std::string_view line, size_t number) { reader.read(line, number); });
  return std::move(reader.nodes);
}

}  // namespace tutti::route
