#include "sim/switches/port.hpp"

#include <algorithm>

#include "hls/network/link.hpp"
#include "sim/protocol_error.hpp"

namespace tutti::sim {

using namespace hls;

// The link, and the ends of its streams that the port serves. Only channel 0 is in use.
struct SwitchPort::Logic : Pins {
  Link<kCardBits> link;
  PacketInlet<kCardBits> from_card[kLinkChannels];
  PacketOutlet<kCardBits> to_card;
  Port<UInt<1>> freed_packets;
  Port<FrameWords> freed_words;
  Stream<Credits> credits;
  Stream<Credit> switch_credits;
  Stream<Incident> bad_frames;

  Logic() {
    connect(link_in[0], link.checker.cable);
    connect(link.sender.cable, link_out[0]);
    for (int channel = 0; channel < kLinkChannels; ++channel) {
      connect(link.gate.channels[channel], from_card[channel]);
    }
    connect(to_card, link.sender.packets);
    connect(freed_packets, link.sender.freed_packets);
    connect(freed_words, link.sender.freed_words[0]);
    connect(link.checker.credits, credits);
    connect(link.checker.switch_credits, switch_credits);
    connect(link.checker.bad_frames, bad_frames);
  }

  bool has_packet() const {
    return std::ranges::any_of(from_card, [](const auto& inlet) { return !inlet.heads.empty(); });
  }
};

SwitchPort::SwitchPort(Switches& switches, uint32_t card)
    : switches_(switches), card_(card), logic_(scheduler_.build<Logic>()) {}

SwitchPort::~SwitchPort() = default;

SwitchPort::Pins& SwitchPort::pins() {
  return *logic_;
}

void SwitchPort::clock() {
  Logic& logic = *logic_;
  if (logic.has_packet()) receive();
  if (next_send() <= now()) send();
  if (next_release() <= now()) {
    logic.freed_packets.write(0);
    logic.freed_words.write(releases_.front().second);
    releases_.pop_front();
  }
  if (!logic.credits.empty()) freed_ = logic.credits.read().channels[0];
  if (!logic.bad_frames.empty()) logic.bad_frames.read();
  scheduler_.clock();
}

uint64_t SwitchPort::next_activity() const {
  if (logic_->has_packet() || !logic_->credits.empty()) return now();
  return std::min({scheduler_.next_activity(), next_send(), next_release()});
}

void SwitchPort::receive() {
  PacketInlet<kCardBits>& inlet = logic_->from_card[0];
  if (inlet.heads.empty()) throw ProtocolError("a card sent a switch a packet off channel 0");
  const uint32_t words = inlet.heads.peek().words;
  arriving_.words.reserve(words);
  if (arriving_.words.size() < words && !inlet.words.empty()) {
    arriving_.words.push_back(inlet.words.read());
  }
  if (arriving_.words.size() < words) return;
  arriving_.header = inlet.heads.read();
  switches_.enter(card_, now(), std::exchange(arriving_, {}));
}

Cycle SwitchPort::next_send() const {
  if (deliveries_.empty()) return kNever;
  const PacketOutlet<kCardBits>& outlet = logic_->to_card;
  const bool can =
      header_sent_ ? !outlet.words.full() : !outlet.heads.full() && has_room(sent_, freed_);
  return can ? deliveries_.front().first : kNever;
}

void SwitchPort::send() {
  const Packet& packet = deliveries_.front().second;
  if (header_sent_) {
    logic_->to_card.words.write(packet.words[words_sent_++]);
  } else {
    logic_->to_card.heads.write(packet.header);
    sent_.count(packet.header.words);
  }
  header_sent_ = words_sent_ < packet.words.size();
  if (header_sent_) return;
  switches_.confirm(card_, now(), std::exchange(words_sent_, 0));
  deliveries_.pop_front();
}

Cycle SwitchPort::next_release() const {
  const bool can =
      !releases_.empty() && !logic_->freed_packets.full() && !logic_->freed_words.full();
  return can ? releases_.front().first : kNever;
}

}  // namespace tutti::sim
