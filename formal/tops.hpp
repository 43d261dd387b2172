// Parts of the card that are proved together, with what the card would join to them as pins.
#pragma once

#include "hls/barrier/barrier_engine.hpp"
#include "hls/network/frame_checker.hpp"
#include "hls/network/frame_sender.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct BarrierTop {
  Port<Setting> settings[3];
  Port<Pattern> patterns;
  Port<Contribution<Bits>> contributions;
  PacketOutlet<Bits> heard;
  PacketInlet<Bits> sent;
  Inlet<HostWrite, Bits> host;
  Stream<Opening> openings;
  Stream<FoldRequest<Bits>> fold_requests;
  Port<Word<Bits>> fold_results;
  Stream<Incident> stale;

  BarrierEngine<Bits> engine;

  BarrierTop() {
    connect(settings[0], engine.mailboxes.settings);
    connect(settings[1], engine.sequencer.settings);
    connect(settings[2], engine.registrar.settings);
    connect(patterns, engine.sequencer.patterns);
    connect(contributions, engine.accumulator.contributions);
    connect(heard, engine.mailboxes.network);
    connect(engine.accumulator.network, sent);
    connect(engine.accumulator.host, host);
    connect(engine.accumulator.openings, openings);
    connect(engine.accumulator.fold_requests, fold_requests);
    connect(fold_results, engine.accumulator.fold_results);
    connect(engine.mailboxes.stale, stale);
  }
};

// One end of a cable, without the keeper that times it and the gate that drops bad frames.
template <int Bits>
struct LinkTop {
  PacketOutlet<Bits> packets;
  PacketOutlet<Bits> scheduled;
  Port<UInt<1>> freed_packets;
  Port<FrameWords> freed_words[kChannels];
  Port<FrameWords> freed_scheduled;
  Port<Notice> notices;
  Port<Incident> opening;
  Port<LinkBeat<Bits>> cable_in;
  Stream<LinkBeat<Bits>> cable_out;
  Inlet<Verdict, Bits> frames;
  Stream<Credits> credits;
  Stream<Credit> switch_credits;
  Stream<Hearing> hearings;
  Stream<Sending> reports;

  FrameSender<Bits> sender;
  FrameChecker<Bits> checker;

  LinkTop() {
    connect(packets, sender.packets);
    connect(scheduled, sender.scheduled);
    connect(freed_packets, sender.freed_packets);
    for (int channel = 0; channel < kChannels; ++channel) {
      connect(freed_words[channel], sender.freed_words[channel]);
    }
    connect(freed_scheduled, sender.freed_scheduled);
    connect(notices, sender.notices);
    connect(sender.reports, reports);
    connect(sender.cable, cable_out);
    connect(opening, checker.opening);
    connect(cable_in, checker.cable);
    connect(checker.feedback, sender.feedback);
    connect(checker.frames, frames);
    connect(checker.credits, credits);
    connect(checker.switch_credits, switch_credits);
    connect(checker.hearings, hearings);
  }
};

}  // namespace hls
}  // namespace tutti
