// Puts packets on a cable as frames, a beat a cycle with no gap between frames, and sends them
// again when the far end asks. The router and the switch take turns, a frame each.
// Every trailer carries the port's credits, so they never wait for more than the current frame.
#pragma once

#include "hls/network/link_messages.hpp"
#include "hls/network/replay_buffer.hpp"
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
  Stream<Feedback> feedback;
  Stream<Notice> notices;
  Port<Sending> reports;
  Port<LinkBeat<Bits>> cable;

  void tick() {
    const bool rewinds = !sending_ && wanted_round_ != trailer_.round;
    replay_.measure();
    report();
    if (has_beat_ && !cable.full()) seal();
    if (!has_beat_ && sending_) form_beat();
    if (!sending_) begin_frame();
    if (rewinds) {
      rewind();
    } else {
      replay_.fetch(sending_ && source_ == Source::kReplay);
    }
    count_credits();
    listen();
  }

 private:
  enum class Source : uint8_t { kRouter, kSwitch, kReplay };

  void seal() {
    LinkBeat<Bits> beat = beat_;
    const uint32_t crc = crc32c(crc_, beat.data);
    if (beat.last) beat.data.lane[trailer::crc_lane<Bits>()] |= trailer::kCrc.put(~crc);
    crc_ = beat.last ? trailer::kCrcSeed : crc;
    cable.write(beat);
    if (keeps_beat_) replay_.keep(beat_.data);
    has_beat_ = false;
  }

  // After an alarm the frame's words may never come. It ends short, and so is dropped.
  void form_beat() {
    if (words_left_ == 0 || halted_) return form_trailer();
    if (source_ == Source::kReplay) {
      if (!replay_.has_word()) return;
      beat_.data = replay_.take_word();
    } else {
      auto& words = source_ == Source::kSwitch ? scheduled.words : packets.words;
      if (words.empty()) return;
      beat_.data = words.read();
    }
    beat_.last = false;
    has_beat_ = true;
    keeps_beat_ = source_ != Source::kReplay;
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
    keeps_beat_ = false;
    second_half_ = !beat_.last;
    if (beat_.last) end_frame();
  }

  void end_frame() {
    sending_ = false;
    if (!is_greeting(trailer_.kind)) owes_answer_ = false;
    if (!is_numbered(trailer_.kind)) return;
    ++trailer_.number;
    report_.replayed = source_ == Source::kReplay;
    if (source_ == Source::kReplay) return;
    report_.sent_packet = trailer_.kind == FrameKind::kPacket;
    replay_.keep({trailer_.header, trailer_.kind == FrameKind::kPacket});
    owes_credits_ = false;
    reported_ = trailer_.credits;
  }

  // A packet's words may be behind those for another link, and no answer leaves in mid-frame.
  static bool can_begin(const PacketInlet<Bits, 2, 16>& inlet) {
    return !inlet.heads.empty() && (inlet.heads.peek().words == 0 || !inlet.words.empty());
  }

  void begin_frame() {
    if (wanted_round_ != trailer_.round) return;
    const bool takes_new = up_ && !halted_ && !replay_.is_replaying() && replay_.has_room();
    sending_ = true;
    source_ = Source::kRouter;
    words_left_ = 0;
    if (has_notice_) {
      trailer_.kind = notice_.kind;
      trailer_.header.position = notice_.content;
      trailer_.header.sequence = notice_.key;
      has_notice_ = false;
    } else if (replay_.has_entry() && !halted_) {
      const auto& entry = replay_.take_entry();
      source_ = Source::kReplay;
      trailer_.kind = entry.has_packet ? FrameKind::kPacket : FrameKind::kCredits;
      trailer_.header = entry.header;
      if (entry.has_packet) words_left_ = entry.header.words;
    } else if (takes_new && (can_begin(packets) || can_begin(scheduled))) {
      from_switch_ = !can_begin(packets) || (can_begin(scheduled) && !from_switch_);
      source_ = from_switch_ ? Source::kSwitch : Source::kRouter;
      trailer_.kind = FrameKind::kPacket;
      trailer_.header = from_switch_ ? scheduled.heads.read() : packets.heads.read();
      words_left_ = trailer_.header.words;
    } else {
      const bool returns_credits = takes_new && owes_credits_;
      trailer_.kind = returns_credits ? FrameKind::kCredits : FrameKind::kAnswer;
      sending_ = returns_credits || owes_answer_;
    }
  }

  void rewind() {
    replay_.rewind();
    trailer_.number = replay_.first_number();
    trailer_.round = wanted_round_;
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
  }

  void listen() {
    if (!feedback.empty()) {
      const Feedback& heard = feedback.read();
      replay_.acknowledge(heard.acknowledged);
      wanted_round_ = heard.round_to_send;
      trailer_.received = heard.received;
      trailer_.wanted_round = heard.round_to_ask;
      owes_answer_ |= heard.wants_answer;
    }
    if (notices.empty()) return;
    notice_ = notices.read();
    has_notice_ = true;
    up_ = !is_greeting(notice_.kind);
    halted_ |= is_alarm(notice_.kind);
  }

  void report() {
    const bool changed = report_.unacknowledged != replay_.holds_any();
    if (reports.full() || !(changed || report_.sent_packet || report_.replayed)) return;
    report_.unacknowledged = replay_.holds_any();
    reports.write(report_);
    report_.sent_packet = false;
    report_.replayed = false;
  }

  ReplayBuffer<Bits> replay_;
  Trailer trailer_;
  Credits reported_;  // In a numbered frame, which is sure to arrive.
  Notice notice_;
  Sending report_;
  FrameWords words_left_;
  Source source_ = Source::kRouter;
  bool sending_ = false;
  bool from_switch_ = false;
  bool second_half_ = false;
  bool owes_credits_ = false;
  bool owes_answer_ = false;
  bool wanted_round_ = false;
  bool has_notice_ = false;
  bool up_ = false;
  bool halted_ = false;

  LinkBeat<Bits> beat_;
  bool has_beat_ = false;
  bool keeps_beat_ = false;
  uint32_t crc_ = trailer::kCrcSeed;
};

}  // namespace hls
}  // namespace tutti
