// A switched network, and the two ways to say where its messages go: tables and routes.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace tutti::switched {

// Hosts and switches share one numbering, in the order of their addition.
using Node = uint32_t;
// From 1, as on InfiniBand. A host has the one port kHostPort.
using Port = uint8_t;

constexpr Node kNoNode = std::numeric_limits<Node>::max();
constexpr Port kOwnPort = 0;  // in a switch's table: the switch itself
constexpr Port kHostPort = 1;
constexpr Port kNoPort = 255;

struct Plug {
  Node node = kNoNode;
  Port port = kNoPort;

  bool operator==(const Plug&) const = default;
};

class Network {
 public:
  static constexpr uint32_t kMaxHosts = 8192;
  static constexpr uint32_t kMaxSwitches = 1024;
  static constexpr uint32_t kMaxPorts = 254;

  // These throw InputError beyond the limits, and for a port that is absent or taken.
  Node add_host(std::string name);
  // An end port inside a switch, such as a SHARP aggregation node. It says nothing about levels.
  Node add_embedded_host(std::string name);
  Node add_switch(std::string name, uint32_t ports);
  void connect(Plug one, Plug other);
  // Takes out the cable at `end`, if there is one.
  void disconnect(Plug end);

  uint32_t nodes() const { return static_cast<uint32_t>(nodes_.size()); }
  const std::vector<Node>& hosts() const { return hosts_; }
  const std::vector<Node>& switches() const { return switches_; }
  bool is_switch(Node node) const { return nodes_[node].is_switch; }
  bool is_embedded(Node node) const { return nodes_[node].is_embedded; }
  // The node's place in hosts() or in switches().
  uint32_t index(Node node) const { return nodes_[node].index; }
  const std::string& name(Node node) const { return names_[node]; }
  Port ports(Node node) const { return nodes_[node].ports; }

  // A link is one direction of a cable, numbered after the port that sends on it.
  uint32_t links() const { return static_cast<uint32_t>(peers_.size()); }
  uint32_t link(Plug from) const { return nodes_[from.node].first_link + from.port - 1; }
  // The cable's other end. Its node is kNoNode if the port is absent or empty.
  Plug peer(Plug end) const { return has_port(end) ? peers_[link(end)] : Plug{}; }
  Node switch_of(Node host) const { return peer({host, kHostPort}).node; }
  // The ports of `node` that are cabled to switches.
  std::vector<Port> trunks(Node node) const;

 private:
  struct Entry {
    uint32_t first_link;
    uint32_t index;
    Port ports;
    bool is_switch;
    bool is_embedded = false;
  };

  Node add(std::string name, Port ports, bool is_switch);
  bool has_port(Plug end) const { return end.port >= 1 && end.port <= ports(end.node); }

  std::vector<Entry> nodes_;
  std::vector<std::string> names_;
  std::vector<Node> hosts_;
  std::vector<Node> switches_;
  std::vector<Plug> peers_;
};

// For each switch and each destination, host or switch, the port to leave by. All start as kNoPort.
class Tables {
 public:
  explicit Tables(const Network& network);

  Port port(Node at, Node destination) const { return rows_[at][destination]; }
  void set(Node at, Node destination, Port port) { rows_[at][destination] = port; }

 private:
  std::vector<std::vector<Port>> rows_;
};

struct Message {
  Node source;
  Node destination;
  // The port to leave by at each switch on the way, the last one included.
  std::vector<Port> route;
};

// Messages that travel at the same time.
using Step = std::vector<Message>;

// The hosts of a job, one for each rank.
using Job = std::vector<Node>;

// Rank i sends to rank (i + distance) mod `modulus`, if there is one. The modulus is the number of
// ranks, or more for a padded shift. The routes are left empty.
Step shift_step(const Job& job, uint32_t distance, uint32_t modulus);

// Throws InputError unless the job's members are distinct hosts with cables, and at least one.
void check_job(const Network& network, const Job& job);

}  // namespace tutti::switched
