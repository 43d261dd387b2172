// Takes a beat from a cable in every cycle, and judges each frame by its CRC, length and number.
// The words go on at once; the verdict follows two cycles after the last beat.
#pragma once

#include "hls/network/frame.hpp"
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
  Outlet<Verdict, Bits> frames;
  Port<Credits> credits;
  Port<Credit> switch_credits;
  Port<FrameNumber> acknowledgements;
  Port<Incident> bad_frames;

  void tick() {
    // Only a sender that ignores its credits can fill any of these.
    if (frames.heads.full() || frames.words.full() || credits.full() || switch_credits.full() ||
        acknowledgements.full() || bad_frames.full()) {
      return;
    }
    if (has_ended_) judge();
    if (!cable.empty()) take(cable.read());
  }

 private:
  static constexpr bool kSplitTrailer = trailer::beats<Bits>() == 2;
  static constexpr int kCrcLane = trailer::crc_lane<Bits>();

  void judge() {
    const Trailer frame = unpack(ended_);
    const bool intact = !ended_too_long_ && trailer::kCrc.get(ended_.lane[3]) == ~ended_crc_;
    const uint32_t announced = frame.has_packet ? uint32_t{frame.header.words} : 0;
    const bool good = intact && frame.number == expected_ && announced == ended_words_ &&
                      frame.header.channel < kLinkChannels;

    Verdict verdict{frame.header, good};
    verdict.header.words = ended_words_;
    if (!good) verdict.header.channel = 0;
    if (good ? frame.has_packet : ended_words_ != 0) frames.heads.write(verdict);
    if (intact) pass_credits(frame.credits);
    if (good && frame.has_packet) acknowledgements.write(++expected_);
    if (!good) bad_frames.write({});
    has_ended_ = false;
  }

  // The switch hears only of a change, so that it can sleep in simulation.
  void pass_credits(const Credits& fresh) {
    const Credit& scheduled = fresh.channels[kScheduledChannel];
    credits.write(fresh);
    if (scheduled.packets != scheduled_packets_) switch_credits.write(scheduled);
    scheduled_packets_ = scheduled.packets;
  }

  void take(const LinkBeat<Bits>& beat) {
    Word<Bits> covered = beat.data;
    if (beat.last) covered.lane[kCrcLane] &= ~trailer::kCrc.put(~uint64_t{0});
    const uint32_t crc = crc32c(crc_, covered);
    crc_ = beat.last ? trailer::kCrcSeed : crc;
    if (beat.last) return end_frame(beat.data, crc);

    // In a narrow link, only the next beat shows whether this one began the trailer.
    if (!kSplitTrailer || has_held_) {
      too_long_ |= words_ == kFrameWords;
      if (words_ != kFrameWords) {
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
    ended_too_long_ = too_long_;
    has_ended_ = true;
    words_ = 0;
    too_long_ = false;
    has_held_ = false;
  }

  uint32_t crc_ = trailer::kCrcSeed;
  FrameWords words_;
  bool too_long_ = false;
  Word<Bits> held_;
  bool has_held_ = false;

  PackedTrailer ended_;
  uint32_t ended_crc_ = 0;
  FrameWords ended_words_;
  bool ended_too_long_ = false;
  bool has_ended_ = false;
  FrameNumber expected_;
  decltype(Credit::packets) scheduled_packets_;
};

}  // namespace hls
}  // namespace tutti
