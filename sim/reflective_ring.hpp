// A reflective-memory network in the manner of SCRAMNet: docs/reflective.md. Every node has a copy
// of one memory, and what a node writes goes round a one-way ring into all the others, in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <queue>
#include <span>
#include <vector>

#include "sim/cycle.hpp"
#include "sim/pacer.hpp"
#include "sim/profile.hpp"

namespace tutti::sim {

class ReflectiveRing {
 public:
  static constexpr uint32_t kMaxNodes = 256;
  // A longer write is cut up. A packet's bytes all appear in the same cycle.
  static constexpr size_t kPacketBytes = 1024;
  static constexpr size_t kHeaderBytes = 16;
  // From pin to pin: what the card's own router takes, so that the two networks compare.
  static constexpr Cycle kThroughNodeCycles = 17;

  struct Traffic {
    uint64_t packets = 0;         // Written by the node's host.
    uint64_t bytes_on_cable = 0;  // To the next node, with headers.
  };

  // One copy for each node, in the ring's order. Their owner keeps them alive.
  ReflectiveRing(const std::vector<std::span<std::byte>>& copies, const Profile& profile);

  // Sends what the node's copy holds there now. Its host starts to store that at `start`, and is
  // done at the time that this returns; it cannot start again sooner.
  Cycle write(uint32_t node, size_t offset, size_t bytes, Cycle start);
  void wake(uint32_t node, Cycle when);

  // Until nothing is left to happen. Calls a host whenever its copy changes or it asked to wake.
  void run(const std::function<void(uint32_t node, Cycle now)>& host);

  const Traffic& traffic(uint32_t node) const { return nodes_[node].traffic; }

 private:
  struct Packet {
    uint32_t origin;
    size_t offset;
    std::vector<std::byte> bytes;
  };
  using SharedPacket = std::shared_ptr<const Packet>;

  // In the order in which those of one cycle happen.
  enum class Kind : uint8_t { kFromRing, kFromHost, kCableFree, kIntoMemory, kWake };

  struct Event {
    bool operator<(const Event& other) const;

    Cycle time;
    Kind kind;
    uint64_t number;
    uint32_t node;
    SharedPacket packet;
  };

  struct Node {
    std::span<std::byte> copy;
    Pacer from_host;
    Pacer to_host;
    Pacer cable;
    Cycle next_write = 0;
    Cycle last_landing = 0;
    bool awaits_cable = false;
    std::deque<SharedPacket> passing = {};
    std::deque<SharedPacket> own = {};
    Traffic traffic = {};
  };

  void schedule(Cycle time, Kind kind, uint32_t node, SharedPacket packet = nullptr);
  void receive(uint32_t node, const SharedPacket& packet);
  void transmit(uint32_t node);
  uint32_t after(uint32_t node) const { return node + 1 == nodes_.size() ? 0 : node + 1; }

  Profile profile_;
  std::vector<Node> nodes_;
  std::priority_queue<Event> events_;
  uint64_t scheduled_ = 0;
  Cycle now_ = 0;
};

}  // namespace tutti::sim
