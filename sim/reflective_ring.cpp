#include "sim/reflective_ring.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "sim/engine.hpp"

namespace tutti::sim {
namespace {

// As in the cards' network, no link moves more than a word a cycle.
double capped(const Profile& profile, double gbit_per_s) {
  return std::min(gbit_per_s, kCardBits * profile.clock_mhz / 1000);
}

// Returns when the bytes are through.
Cycle pass(Pacer& link, Cycle ready, size_t bytes) {
  link.charge(std::max(ready, link.free_at()), bytes);
  return link.free_at();
}

}  // namespace

bool ReflectiveRing::Event::operator<(const Event& other) const {
  return std::tie(other.time, other.kind, other.number) < std::tie(time, kind, number);
}

ReflectiveRing::ReflectiveRing(const std::vector<std::span<std::byte>>& copies,
                               const Profile& profile)
    : profile_(profile) {
  const Pacer host_link(profile, capped(profile, 8 * profile.host_link_gbyte_per_s));
  const Pacer cable(profile, capped(profile, profile.link_gbit_per_s));
  for (const std::span<std::byte> copy : copies)
    nodes_.push_back({copy, host_link, host_link, cable});
}

Cycle ReflectiveRing::write(uint32_t node, size_t offset, size_t bytes, Cycle start) {
  Node& writer = nodes_.at(node);
  if (start < now_ || offset > writer.copy.size() || bytes > writer.copy.size() - offset) {
    throw std::logic_error("a write to reflective memory lies in the past, or outside it");
  }
  for (size_t done = 0; done < bytes && nodes_.size() > 1; done += kPacketBytes) {
    const auto part = writer.copy.subspan(offset + done, std::min(kPacketBytes, bytes - done));
    const Cycle ready = std::max(
        {start + profile_.copy_cycles(done), writer.next_write, writer.from_host.free_at()});
    writer.next_write = ready + profile_.cycles(profile_.register_write_gap_ns);
    const Cycle sent = std::max(pass(writer.from_host, ready, part.size()),
                                start + profile_.copy_cycles(done + part.size()));
    ++writer.traffic.packets;
    schedule(sent + profile_.cycles(profile_.register_write_ns), Kind::kFromHost, node,
             std::make_shared<Packet>(node, offset + done, std::vector(part.begin(), part.end())));
  }
  return start + profile_.copy_cycles(bytes);
}

void ReflectiveRing::wake(uint32_t node, Cycle when) {
  schedule(std::max(when, now_), Kind::kWake, node);
}

void ReflectiveRing::schedule(Cycle time, Kind kind, uint32_t node, SharedPacket packet) {
  events_.push({time, kind, scheduled_++, node, std::move(packet)});
}

void ReflectiveRing::run(const std::function<void(uint32_t, Cycle)>& host) {
  while (!events_.empty()) {
    const Event event = events_.top();
    events_.pop();
    now_ = event.time;
    Node& node = nodes_[event.node];
    switch (event.kind) {
      case Kind::kFromRing: receive(event.node, event.packet); break;
      case Kind::kFromHost: node.own.push_back(event.packet); break;
      case Kind::kCableFree: node.awaits_cable = false; break;
      case Kind::kIntoMemory:
        std::ranges::copy(event.packet->bytes, &node.copy[event.packet->offset]);
        [[fallthrough]];
      case Kind::kWake: host(event.node, now_); continue;
    }
    transmit(event.node);
  }
}

// Its first bytes have come. It goes on at once, and to the host as fast as the rest follows.
void ReflectiveRing::receive(uint32_t node, const SharedPacket& packet) {
  Node& reader = nodes_[node];
  const size_t bytes = packet->bytes.size();
  const double bits = 8 * static_cast<double>(kHeaderBytes + bytes);
  const Cycle whole = now_ + profile_.cycles(bits / capped(profile_, profile_.link_gbit_per_s));
  reader.last_landing = std::max({reader.last_landing, whole, pass(reader.to_host, now_, bytes)});
  schedule(reader.last_landing + profile_.cycles(profile_.dma_write_ns), Kind::kIntoMemory, node,
           packet);
  if (after(node) != packet->origin) reader.passing.push_back(packet);
}

// Register insertion: a node puts its own packets only into the gaps between those that pass.
void ReflectiveRing::transmit(uint32_t node) {
  Node& sender = nodes_[node];
  while (!sender.awaits_cable && !(sender.passing.empty() && sender.own.empty())) {
    if (sender.cable.free_at() > now_) {
      sender.awaits_cable = true;
      return schedule(sender.cable.free_at(), Kind::kCableFree, node);
    }
    std::deque<SharedPacket>& queue = sender.passing.empty() ? sender.own : sender.passing;
    const size_t bytes = kHeaderBytes + queue.front()->bytes.size();
    sender.cable.charge(now_, bytes);
    sender.traffic.bytes_on_cable += bytes;
    schedule(now_ + kThroughNodeCycles + profile_.cycles(profile_.wire_ns), Kind::kFromRing,
             after(node), std::move(queue.front()));
    queue.pop_front();
  }
}

}  // namespace tutti::sim
