#include "tools/tutti/route/formats/table_dump.hpp"

#include <fmt/core.h>

#include <map>
#include <unordered_map>

#include "collectives/input_error.hpp"
#include "tools/tutti/route/formats/text.hpp"

namespace tutti::route {
namespace {

using switched::kNoNode;
using switched::kNoPort;
using switched::Node;
using switched::Port;
using switched::Tables;

constexpr size_t kMostEntries = 10'000'000;

class Reader {
 public:
  explicit Reader(const Subnet& subnet)
      : network_(subnet.network), tables_(network_), headings_(network_.nodes()) {
    for (Node node = 0; node < network_.nodes(); ++node) {
      const Address& address = subnet.addresses[node];
      if (network_.is_switch(node)) switches_[address.node_guid] = node;
      by_guid_[address.port_guid] = node;
      if (address.lid != 0) by_lid_[address.lid] = node;
    }
  }

  void read(std::string_view line, size_t number) {
    Cursor cursor(line);
    if (cursor.take("0x")) {
      read_entry(cursor);
    } else if (cursor.take("Unicast lids")) {
      read_heading(cursor, number);
    } else if (cursor.take("Multicast")) {
      throw InputError("these are multicast tables; give the unicast ones");
    } else if (cursor.take_number() && cursor.take_through("lids dumped")) {
      at_ = kNoNode;
    }
  }

  Tables finish() && {
    if (at_ != kNoNode) {
      refuse_line(headings_[at_], "the table of '" + network_.name(at_) +
                                      "' does not end with 'lids dumped'; is the file cut off?");
    }
    for (const Node at : network_.switches()) {
      if (headings_[at] != 0) continue;
      throw InputError("it has no table for '" + network_.name(at) +
                       "'; give all of opensm-lfts.dump, or of the output of dump_fts");
    }
    return std::move(tables_);
  }

 private:
  void read_heading(Cursor& cursor, size_t number) {
    const auto guid = cursor.take_through("guid 0x") ? cursor.take_number(16) : std::nullopt;
    if (!guid || cursor.rest().empty()) {
      throw InputError("expected a switch's GUID and name; is the file cut off?");
    }
    const auto found = switches_.find(*guid);
    if (found == switches_.end()) {
      throw InputError(fmt::format("the topology has no switch with GUID {:#x}", *guid));
    }
    at_ = found->second;
    if (headings_[at_] != 0) {
      throw InputError(
          fmt::format("'{}' has a table already, on line {}", network_.name(at_), headings_[at_]));
    }
    headings_[at_] = number;
  }

  void read_entry(Cursor& cursor) {
    if (at_ == kNoNode) throw InputError("this entry is in no switch's table");
    const std::optional<uint64_t> lid = cursor.take_number(16);
    const std::optional<uint64_t> port = cursor.take_number();
    if (!lid || !port || *port > kNoPort) {
      throw InputError("expected a LID and a port; is the file cut off?");
    }
    const uint64_t guid =
        cursor.take_through("portguid 0x") ? cursor.take_number(16).value_or(0) : 0;
    const auto& nodes = guid != 0 ? by_guid_ : by_lid_;
    const auto found = nodes.find(guid != 0 ? guid : *lid);
    // A host may have gone down since.
    if (found == nodes.end() || tables_.port(at_, found->second) != kNoPort) return;
    tables_.set(at_, found->second, static_cast<Port>(*port));
  }

  const switched::Network& network_;
  Tables tables_;
  std::vector<size_t> headings_;  // the line of each switch's table
  std::unordered_map<uint64_t, Node> switches_;
  std::unordered_map<uint64_t, Node> by_guid_;
  std::unordered_map<uint64_t, Node> by_lid_;
  Node at_ = kNoNode;
};

// A port without a LID is lent free ones. OpenSM finds the real ones from its GUID.
std::map<uint32_t, Node> owners_of_lids(const Subnet& subnet) {
  std::map<uint32_t, Node> owners;
  uint32_t free = 1;
  for (const bool lends : {false, true}) {
    for (Node node = 0; node < subnet.network.nodes(); ++node) {
      const Address& address = subnet.addresses[node];
      if (lends != (address.lid == 0)) continue;
      for (uint32_t offset = 0; offset < address.lids; ++offset) {
        while (lends && (owners.contains(free) || free % address.lids != offset)) ++free;
        owners[lends ? free : address.lid + offset] = node;
      }
    }
  }
  if (free > kLastUnicastLid) throw InputError("the ports need more LIDs than a subnet has");
  return owners;
}

}  // namespace

Tables parse_table_dump(std::string_view text, const Subnet& subnet) {
  Reader reader(subnet);
  for_each_line(text, [&](std::string_view line, size_t number) { reader.read(line, number); });
  return std::move(reader).finish();
}

std::string format_table_dump(const Tables& tables, const Subnet& subnet) {
  const switched::Network& network = subnet.network;
  const std::map<uint32_t, Node> owners = owners_of_lids(subnet);
  const size_t entries = owners.size() * network.switches().size();
  if (entries > kMostEntries) {
    throw InputError(
        fmt::format("the tables would have {} entries; the limit is {}", entries, kMostEntries));
  }
  // Tables differ only in their ports, so one is formatted, and the digits are filled in.
  std::string table;
  std::vector<std::pair<size_t, Node>> port_places;
  for (const auto& [lid, node] : owners) {
    table += fmt::format("{:#06x} ", lid);
    port_places.emplace_back(table.size(), node);
    table += fmt::format("000 # portguid {:#018x}\n", subnet.addresses[node].port_guid);
  }
  table += fmt::format("{} lids dumped\n", owners.size());

  std::string text = "# tutti route, format 1. Load with: opensm -R file -U THIS_FILE\n";
  for (const Node at : network.switches()) {
    for (const auto& [place, node] : port_places) {
      for (size_t digit = 3, port = tables.port(at, node); digit-- > 0; port /= 10) {
        table[place + digit] = static_cast<char>('0' + port % 10);
      }
    }
    const Address& address = subnet.addresses[at];
    text += fmt::format("Unicast lids [0-{}] of switch Lid {} guid {:#018x} ('{}'):\n",
                        owners.rbegin()->first, address.lid, address.node_guid, network.name(at));
    text += table;
  }
  return text;
}

}  // namespace tutti::route
