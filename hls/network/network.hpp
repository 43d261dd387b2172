// The card's links, its router and its switch. The router delivers every packet to the engine and
// node in its header, in order and without deadlock, provided that engines take their packets
// whatever else waits.
#pragma once

#include "hls/network/arbiter.hpp"
#include "hls/network/crossbar.hpp"
#include "hls/network/link.hpp"
#include "hls/switch/phase_switch.hpp"

namespace tutti {
namespace hls {

template <int Bits, int Ports>
struct Network {
  Link<Bits> links[Ports];
  Arbiter<Ports> arbiter;
  Crossbar<Bits, Ports> crossbar;
  PhaseSwitch<Bits, Ports> phases;

  Network() {
    for (int exit = 0; exit < Lanes<Ports>::kExits; ++exit) {
      connect(arbiter.transfers[exit], crossbar.transfers[exit]);
    }
    for (int port = 0; port < Ports; ++port) {
      Link<Bits>& link = links[port];
      link.keeper.set_port(port);
      connect(arbiter.exits[port], link.sender.packets.heads);
      connect(crossbar.exits[port], link.sender.packets.words);
      connect(arbiter.freed_packets[port], link.sender.freed_packets);
      connect(link.checker.credits, arbiter.credits[port]);
      for (int channel = 0; channel < kChannels; ++channel) {
        const int lane = port * kChannels + channel;
        connect(link.gate.channels[channel].heads, arbiter.from_links[lane]);
        connect(link.gate.channels[channel].words, crossbar.from_links[lane]);
        connect(crossbar.freed_words[lane], link.sender.freed_words[channel]);
      }
      connect(link.gate.channels[kScheduledChannel], phases.crossbar.from_links[port]);
      connect(phases.crossbar.outputs[port + 1], link.sender.scheduled);
      connect(phases.crossbar.freed[port], link.sender.freed_scheduled);
      connect(link.checker.switch_credits, phases.crossbar.credits[port]);
    }
  }

  template <uint32_t HeadDepth, uint32_t WordDepth>
  void attach(Engine engine, PacketOutlet<Bits>& out, PacketInlet<Bits, HeadDepth, WordDepth>& in) {
    const int index = static_cast<int>(engine);
    connect(out.heads, arbiter.from_engines[index]);
    connect(out.words, crossbar.from_engines[index]);
    connect(arbiter.exits[Ports + index], in.heads);
    connect(crossbar.exits[Ports + index], in.words);
  }
};

}  // namespace hls
}  // namespace tutti
