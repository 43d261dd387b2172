// Puts packets on a cable as frames, a beat a cycle with no gap between frames.
// The router and the switch take turns, a frame each.
// Every trailer carries the port's credits, so they never wait for more than the current frame.
#pragma once

#include "hls/network/frame.hpp"
#include "hls/pins.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct FrameSender : Kernel<FrameSender<Bits>> {
  // An idle link returns credits in batches. What it holds back leaves room for a whole frame.
  static constexpr uint32_t kWordBatch = 2 * kFrameWords;
  static constexpr uint32_t kPacketBatch = kChannelPackets / 4;

  PacketInlet<Bits, 2, 16> packets;
  PacketInlet<Bits, 2, 16> scheduled;
  Stream<UInt<1>> freed_packets;  // The channel of each header that left this port's buffers.
  Stream<FrameWords> freed_words[kChannels];
  Stream<FrameWords> freed_scheduled;  // A whole packet of the switch's.
  Stream<FrameNumber> acknowledgements;
  Port<LinkBeat<Bits>> cable;

  void tick() {
    if (has_beat_ && !cable.full()) seal();
    if (!has_beat_ && sending_) form_beat();
    if (!sending_) begin_frame();
    count_credits();
  }

 private:
  void seal() {
    LinkBeat<Bits> beat = beat_;
    const uint32_t crc = crc32c(crc_, beat.data);
    if (beat.last) beat.data.lane[trailer::crc_lane<Bits>()] |= trailer::kCrc.put(~crc);
    crc_ = beat.last ? trailer::kCrcSeed : crc;
    cable.write(beat);
    has_beat_ = false;
  }

  void form_beat() {
    if (words_left_ == 0) return form_trailer();
    auto& words = from_switch_ ? scheduled.words : packets.words;
    if (words.empty()) return;
    beat_.data = words.read();
    beat_.last = false;
    has_beat_ = true;
    --words_left_;
  }

  void form_trailer() {
    const PackedTrailer packed = pack(trailer_);
    beat_ = {};
    for (int lane = 0; lane <= trailer::crc_lane<Bits>(); ++lane) {
      beat_.data.lane[lane] = packed.lane[second_half_ ? lane | 2 : lane];
    }
    beat_.last = trailer::beats<Bits>() == 1 || second_half_;
    has_beat_ = true;
    second_half_ = !beat_.last;
    if (!beat_.last) return;
    sending_ = false;
    owes_credits_ = false;
    reported_ = trailer_.credits;
    if (trailer_.has_packet) ++trailer_.number;
  }

  void begin_frame() {
    trailer_.has_packet = !packets.heads.empty() || !scheduled.heads.empty();
    if (trailer_.has_packet) {
      from_switch_ = packets.heads.empty() || (!scheduled.heads.empty() && !from_switch_);
      trailer_.header = from_switch_ ? scheduled.heads.read() : packets.heads.read();
      words_left_ = trailer_.header.words;
    }
    sending_ = trailer_.has_packet || owes_credits_;
  }

  void count_credits() {
    Credit(&credits)[kLinkChannels] = trailer_.credits.channels;
    for (int channel = 0; channel < kLinkChannels; ++channel) {
      const Credit owed = credits[channel].since(reported_.channels[channel]);
      owes_credits_ |= owed.words >= kWordBatch || owed.packets >= kPacketBatch;
    }
    const bool packet_left = !freed_packets.empty();
    for (int channel = 0; channel < kChannels; ++channel) {
      if (!freed_words[channel].empty()) credits[channel].words += freed_words[channel].read();
      if (packet_left && freed_packets.peek() == UInt<1>(channel)) ++credits[channel].packets;
    }
    if (packet_left) freed_packets.read();
    if (!freed_scheduled.empty()) credits[kScheduledChannel].count(freed_scheduled.read());
    if (!acknowledgements.empty()) trailer_.acknowledged = acknowledgements.read();
  }

  Trailer trailer_;
  Credits reported_;
  FrameWords words_left_;
  bool sending_ = false;
  bool from_switch_ = false;
  bool second_half_ = false;
  bool owes_credits_ = false;

  LinkBeat<Bits> beat_;
  bool has_beat_ = false;
  uint32_t crc_ = trailer::kCrcSeed;
};

}  // namespace hls
}  // namespace tutti
