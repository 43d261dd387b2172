// Takes a beat from a cable in every cycle, and judges each frame by its CRC, length and number.
// The words go on at once; the verdict follows two cycles after the last beat.
#pragma once

#include "hls/network/link_messages.hpp"
#include "hls/pins.hpp"

namespace tutti {
namespace hls {

struct Verdict {
  Header header;  // Its `words` counts the words that went ahead, also for a bad frame.
  bool good = false;
};

template <int Bits>
struct FrameChecker : Kernel<FrameChecker<Bits>> {
  Stream<LinkBeat<Bits>> cable;
  Stream<Incident> opening;
  Outlet<Verdict, Bits> frames;
  Port<Credits> credits;
  Port<Credit> switch_credits;
  Port<Feedback> feedback;
  Port<Hearing> hearings;

  void tick() {
    if (credits.full() || switch_credits.full() || feedback.full() || hearings.full()) return;
    // Only a sender that ignores its credits can fill the gate. Its frames are then lost.
    const bool jammed = has_ended_ && frames.heads.full();
    if (has_ended_ && !jammed) judge();
    if (!cable.empty()) take(cable.read(), jammed);
    if (!opening.empty()) open_ = opening.read().happened;
  }

 private:
  static constexpr bool kSplitTrailer = trailer::beats<Bits>() == 2;
  static constexpr int kCrcLane = trailer::crc_lane<Bits>();

  void judge() {
    const Trailer frame = unpack(ended_);
    const bool has_packet = frame.kind == FrameKind::kPacket;
    const bool intact = !ended_spoiled_ && trailer::kCrc.get(ended_.lane[3]) == ~ended_crc_ &&
                        ended_words_ == (has_packet ? uint32_t{frame.header.words} : 0) &&
                        (!has_packet || frame.header.channel < kLinkChannels);
    const bool in_order = frame.number == received_.frames;
    const bool is_old = FrameNumber{frame.number - received_.frames} >= 2 * kReplayFrames;
    const bool believed = intact && open_ && !is_greeting(frame.kind) && !is_old;
    const bool good = believed && in_order && has_packet;

    Verdict verdict{frame.header, good};
    verdict.header.words = ended_words_;
    if (!good) verdict.header.channel = 0;
    if (good || ended_words_ != 0) frames.heads.write(verdict);
    hearings.write({{frame.header.position, frame.header.sequence, frame.kind},
                    !intact,
                    !in_order,
                    believed && frame.received.frames != acknowledged_});
    if (believed) believe(frame, in_order);
    has_ended_ = false;
  }

  // A gap asks for the round after the frame's own, so each gap is asked for once.
  void believe(const Trailer& frame, bool in_order) {
    const bool asks_anew = !in_order && round_to_ask_ == frame.round;
    if (!in_order) round_to_ask_ = !frame.round;
    if (in_order && is_numbered(frame.kind)) {
      ++received_.frames;
      received_.words += ended_words_;
    }
    acknowledged_ = frame.received.frames;
    feedback.write({frame.received, received_, frame.wanted_round, round_to_ask_,
                    asks_anew || is_numbered(frame.kind) || frame.kind == FrameKind::kQuestion});
    pass_credits(frame.credits);
  }

  // The switch hears only of a change, so that it can sleep in simulation.
  void pass_credits(const Credits& fresh) {
    const Credit& scheduled = fresh.channels[kScheduledChannel];
    credits.write(fresh);
    if (scheduled.packets != scheduled_packets_) switch_credits.write(scheduled);
    scheduled_packets_ = scheduled.packets;
  }

  void take(const LinkBeat<Bits>& beat, bool jammed) {
    Word<Bits> covered = beat.data;
    if (beat.last) covered.lane[kCrcLane] &= ~trailer::kCrc.put(~uint64_t{0});
    const uint32_t crc = crc32c(crc_, covered);
    crc_ = beat.last ? trailer::kCrcSeed : crc;
    spoiled_ |= jammed;
    if (beat.last) {
      if (!jammed) end_frame(beat.data, crc);
      words_ = 0;
      spoiled_ = false;
      has_held_ = false;
      return;
    }

    // In a narrow link, only the next beat shows whether this one began the trailer.
    if (!kSplitTrailer || has_held_) {
      spoiled_ |= words_ == kFrameWords || frames.words.full();
      if (!spoiled_) {
        frames.words.write(kSplitTrailer ? held_ : beat.data);
        ++words_;
      }
    }
    if (kSplitTrailer) held_ = beat.data;
    has_held_ = kSplitTrailer;
  }

  void end_frame(const Word<Bits>& last, uint32_t crc) {
    for (int lane = 0; lane <= kCrcLane; ++lane) {
      if (kSplitTrailer) ended_.lane[lane] = held_.lane[lane];
      ended_.lane[kSplitTrailer ? lane | 2 : lane] = last.lane[lane];
    }
    ended_crc_ = crc;
    ended_words_ = words_;
    ended_spoiled_ = spoiled_ || (kSplitTrailer && !has_held_);
    has_ended_ = true;
  }

  uint32_t crc_ = trailer::kCrcSeed;
  FrameWords words_;
  bool spoiled_ = false;
  Word<Bits> held_;
  bool has_held_ = false;

  PackedTrailer ended_;
  uint32_t ended_crc_ = 0;
  FrameWords ended_words_;
  bool ended_spoiled_ = false;
  bool has_ended_ = false;

  bool open_ = false;
  Tally received_;
  FrameNumber acknowledged_;
  bool round_to_ask_ = false;
  decltype(Credit::packets) scheduled_packets_;
};

}  // namespace hls
}  // namespace tutti
