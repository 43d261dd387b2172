// One end of a cable. It delivers a packet only once the packet's frame has proved intact.
#pragma once

#include "hls/network/frame_checker.hpp"
#include "hls/network/frame_gate.hpp"
#include "hls/network/frame_sender.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct Link {
  FrameSender<Bits> sender;
  FrameChecker<Bits> checker;
  FrameGate<Bits> gate;

  Link() {
    connect(checker.frames, gate.frames);
    connect(checker.acknowledgements, sender.acknowledgements);
  }
};

}  // namespace hls
}  // namespace tutti
