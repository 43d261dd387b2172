// One port's cable, with a far end that sends and receives whole packets and keeps to its credits.
#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "fuzz/card/models.hpp"

namespace tutti::fuzz {

struct Packet {
  Header header;
  std::vector<Word<kBits>> words;
};

class Cable {
 public:
  void send(const Packet& packet) { waiting_[packet.header.channel].push_back(packet); }

  // Flips a bit of the next trailer on its way to the card, and makes its CRC right again.
  void forge(uint8_t bit) { forged_bit_ = bit; }

  bool is_drained() const {
    for (const std::deque<Packet>& packets : waiting_) {
      if (!packets.empty()) return false;
    }
    return beats_.empty();
  }
  bool has_stalled() const { return stalled_; }
  bool is_quiet() const { return is_drained() && far_->next_activity() > far_->now(); }

  // Calls `deliver` with each packet that the card has sent.
  template <class Deliver>
  void step(Stream<LinkBeat<kBits>>& from_card, Port<LinkBeat<kBits>>& to_card, Deliver deliver) {
    FarPins& far = far_->pins();
    if (!from_card.empty() && !far.cable_in.full()) far.cable_in.write(from_card.read());
    if (!far.cable_out.empty()) carry(far.cable_out.read());
    if (!beats_.empty()) {
      stalled_ |= to_card.full();
      if (!to_card.full()) to_card.write(beats_.front());
      beats_.pop_front();
    }
    if (!far.credits.empty()) freed_ = far.credits.read();
    if (!far.switch_credits.empty()) far.switch_credits.read();
    if (!far.alarms.empty()) far.alarms.read();
    transmit(far.to_card);
    if (const std::optional<Packet> packet = receive(far)) deliver(*packet);
    far_->clock();
  }

 private:
  void carry(const LinkBeat<kBits>& beat) {
    frame_.push_back(beat);
    if (!beat.last) return;
    if (forged_bit_) reseal(*std::exchange(forged_bit_, std::nullopt));
    beats_.insert(beats_.end(), frame_.begin(), frame_.end());
    frame_.clear();
  }

  void reseal(uint32_t bit) {
    frame_.at(frame_.size() - 2 + bit / kBits).data.lane[bit % kBits / 64] ^= 1ULL << bit % 64;
    uint64_t& lane = frame_.back().data.lane[trailer::crc_lane<kBits>()];
    lane &= ~trailer::kCrc.put(~0ULL);
    uint32_t crc = trailer::kCrcSeed;
    for (const LinkBeat<kBits>& beat : frame_) crc = crc32c(crc, beat.data);
    lane |= trailer::kCrc.put(~crc);
  }

  void transmit(PacketOutlet<kBits>& out) {
    if (!words_.empty()) {
      if (out.words.full()) return;
      out.words.write(words_.front());
      words_.pop_front();
      return;
    }
    for (uint32_t channel = 0; channel < kLinkChannels && !out.heads.full(); ++channel) {
      if (waiting_[channel].empty() || !has_room(sent_[channel], freed_.channels[channel]))
        continue;
      const Packet& packet = waiting_[channel].front();
      out.heads.write(packet.header);
      sent_[channel].count(packet.header.words);
      words_.assign(packet.words.begin(), packet.words.end());
      waiting_[channel].pop_front();
      return;
    }
  }

  std::optional<Packet> receive(FarPins& far) {
    for (uint32_t channel = 0; channel < kLinkChannels; ++channel) {
      PacketInlet<kBits>& in = far.from_card[channel];
      if (in.heads.empty() || far.freed_packets.full() || far.freed_words[channel].full()) continue;
      std::vector<Word<kBits>>& words = arriving_[channel];
      if (words.size() < in.heads.peek().words && !in.words.empty())
        words.push_back(in.words.read());
      if (words.size() < in.heads.peek().words) continue;
      if (channel != kScheduledChannel) far.freed_packets.write(channel);
      far.freed_words[channel].write(words.size());
      return Packet{in.heads.read(), std::exchange(words, {})};
    }
    return std::nullopt;
  }

  std::unique_ptr<Model<FarPins>> far_ = make_far_end();
  std::deque<Packet> waiting_[kLinkChannels];
  std::deque<Word<kBits>> words_;
  Credit sent_[kLinkChannels];
  Credits freed_;
  std::vector<Word<kBits>> arriving_[kLinkChannels];

  std::vector<LinkBeat<kBits>> frame_;
  std::deque<LinkBeat<kBits>> beats_;
  std::optional<uint8_t> forged_bit_;
  bool stalled_ = false;
};

}  // namespace tutti::fuzz
