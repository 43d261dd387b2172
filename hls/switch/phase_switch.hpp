// The self-synchronizing switch, in the manner of Hinrichs et al.: the router's addition for
// scheduled all-to-all traffic, which has a channel of its own on every link.
//
// It cannot deadlock: the oldest unfinished phase has paths that share no link, and nothing older
// stands in front of it in any buffer.
#pragma once

#include "hls/switch/phase_crossbar.hpp"

namespace tutti {
namespace hls {

template <int Bits, int Ports>
struct PhaseSwitch {
  PhaseSequencer<Ports> sequencer;
  PhaseCrossbar<Bits, Ports> crossbar;

  PhaseSwitch() {
    connect(sequencer.drains, crossbar.drains);
    for (int end = 0; end <= Ports; ++end) {
      connect(sequencer.connections[end], crossbar.connections[end]);
      connect(crossbar.tails[end], sequencer.tails[end]);
    }
  }
};

}  // namespace hls
}  // namespace tutti
