// One end of a cable. It delivers each packet once, intact and in order, or raises an alarm.
#pragma once

#include "hls/network/frame_checker.hpp"
#include "hls/network/frame_gate.hpp"
#include "hls/network/frame_sender.hpp"
#include "hls/network/link_keeper.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct Link {
  FrameSender<Bits> sender;
  FrameChecker<Bits> checker;
  FrameGate<Bits> gate;
  LinkKeeper keeper;

  Link() {
    connect(checker.frames, gate.frames);
    connect(checker.feedback, sender.feedback);
    connect(checker.hearings, keeper.hearings);
    connect(sender.reports, keeper.reports);
    connect(keeper.opening, checker.opening);
    connect(keeper.notices, sender.notices);
  }
};

}  // namespace hls
}  // namespace tutti
