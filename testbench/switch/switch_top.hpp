// The phase switch, with everything that the card would join to it as pins.
#pragma once

#include "hls/switch/phase_switch.hpp"

namespace tutti {
namespace hls {

template <int Bits, int Ports>
struct SwitchTop {
  Port<Setting> settings;
  Port<bool> claims;
  Port<PhaseRun> runs;
  Stream<Slot> finished;
  // By end: the host, then the ports.
  PacketOutlet<Bits> inputs[Ports + 1];
  PacketInlet<Bits> outputs[Ports + 1];
  Port<Credit> credits[Ports];
  Stream<FrameWords> freed[Ports];
  Stream<Incident> bad_entries;
  Stream<Incident> stale;

  PhaseSwitch<Bits, Ports> phases;

  SwitchTop() {
    connect(settings, phases.sequencer.settings);
    connect(claims, phases.sequencer.claims);
    connect(phases.sequencer.bad_entries, bad_entries);
    connect(phases.crossbar.stale, stale);
    connect(runs, phases.sequencer.runs);
    connect(phases.sequencer.finished, finished);
    connect(inputs[0], phases.crossbar.from_host);
    for (int end = 0; end <= Ports; ++end) connect(phases.crossbar.outputs[end], outputs[end]);
    for (int port = 0; port < Ports; ++port) {
      connect(inputs[port + 1], phases.crossbar.from_links[port]);
      connect(credits[port], phases.crossbar.credits[port]);
      connect(phases.crossbar.freed[port], freed[port]);
    }
  }
};

}  // namespace hls
}  // namespace tutti
