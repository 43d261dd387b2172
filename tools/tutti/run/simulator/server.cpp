#include "tools/tutti/run/simulator/server.hpp"

#include <chrono>

namespace tutti::cli {
namespace {

std::vector<sim::HostMemory> host_memories(const devices::SimulatorChannel& channel,
                                           const Topology& topology) {
  std::vector<sim::HostMemory> memories;
  memories.reserve(topology.node_count());
  for (uint32_t node = 0; node < topology.node_count(); ++node) {
    memories.push_back({.bytes = channel.memory(node)});
  }
  return memories;
}

}  // namespace

Server::Server(const devices::SimulatorChannel& channel, const Topology& topology,
               const sim::Profile& profile, sim::Engine engine)
    : channel_(channel),
      ranks_(channel.header().ranks),
      // The cluster advances by a wire time anyway, and a longer step would delay the hosts.
      step_(profile.cycles(profile.wire_ns)),
      cluster_(topology, profile, engine, host_memories(channel, topology)),
      written_to_(ranks_) {
  for (uint32_t node = 0; node < ranks_; ++node) {
    channel.slot(node).bus_address = cluster_.host(node).memory().bus_address;
    cluster_.host(node).on_wake([this, node] { written_to_[node] = true; });
  }
  cluster_.set_instant_registers(true);
  for (uint32_t node = ranks_; node < topology.node_count(); ++node) {
    spare_hosts_.emplace_back(cluster_.host(node), topology, node, channel.header().job_key);
  }
  cluster_.set_instant_registers(false);
  if (channel.header().lockstep) lockstep_.emplace(channel);
}

void Server::serve() {
  devices::Event& posted = channel_.header().posted;
  while (true) {
    const uint32_t seen = posted.count();
    // Asked first, so that all that the ranks did before they began to wait is taken below.
    const bool held = lockstep_ && !lockstep_->all_ranks_wait();
    bool took_any = false;
    for (uint32_t node = 0; node < ranks_; ++node) took_any |= take_accesses(node);
    const bool quiet = cluster_.quiet();
    if (lockstep_) channel_.header().quiet = quiet;
    if (!quiet && !held) {
      cluster_.run_for(step_);
    } else if (!took_any && quiet) {
      posted.wait(seen, std::chrono::hours(1));
    } else if (!took_any) {
      lockstep_->await_ranks(seen);
    }
    announce_writes();
  }
}

bool Server::take_accesses(uint32_t node) {
  devices::CardSlot& slot = channel_.slot(node);
  const uint32_t posted = slot.posted.load(std::memory_order_acquire);
  uint32_t taken = slot.taken.load(std::memory_order_relaxed);
  if (taken == posted) return false;

  sim::Host& host = cluster_.host(node);
  for (; taken != posted; ++taken) {
    const devices::RegisterAccess access = slot.ring[taken % devices::CardSlot::kRingSize];
    if (access.is_read) {
      slot.answer = host.read_register(access.offset);
    } else {
      host.write_register(access.offset, access.value);
    }
  }
  slot.taken = taken;
  slot.took.signal();
  return true;
}

// Once a step, however many words were written in it.
void Server::announce_writes() {
  for (uint32_t node = 0; node < ranks_; ++node) {
    if (!written_to_[node]) continue;
    written_to_[node] = false;
    channel_.slot(node).wrote.signal();
  }
}

}  // namespace tutti::cli
