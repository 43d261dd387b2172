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
  Port<Setting> settings;
  Stream<uint32_t> alarms;
  Stream<uint32_t> answers;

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
    link.keeper.serve_any_job();
    connect(settings, link.keeper.settings);
    connect(link.keeper.alarms, alarms);
    connect(link.keeper.answers, answers);
  }

  bool has_packet() const {
    return std::ranges::any_of(from_card, [](const auto& inlet) { return !inlet.heads.empty(); });
  }
};

SwitchPort::SwitchPort(Switches& switches, uint32_t card)
    : switches_(switches), card_(card), logic_(scheduler_.build<Logic>()) {
  // An alarm for a silent link then names the card at its far end.
  apply(0, {reg::kNode, card});
}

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
  if (next_setting() <= now()) {
    // A probe would make the port greet a card whose key it does not know yet.
    const Setting& setting = settings_.front().second;
    if (has_heard_ || setting.address != reg::kProbe) logic.settings.write(setting);
    settings_.pop_front();
  }
  listen();
  scheduler_.clock();
}

uint64_t SwitchPort::next_activity() const {
  if (logic_->has_packet() || !logic_->credits.empty() || !logic_->alarms.empty()) return now();
  return std::min({scheduler_.next_activity(), next_send(), next_release(), next_setting()});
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

void SwitchPort::listen() {
  if (!logic_->alarms.empty()) switches_.raise(card_, now(), logic_->alarms.read());
  const auto& hearings = logic_->link.keeper.hearings;
  if (hearings.empty() || hearings.peek().bad) return;
  has_heard_ = true;
  if (hearings.peek().notice.kind == FrameKind::kQuestion) switches_.probe(now());
}

Cycle SwitchPort::next_setting() const {
  return settings_.empty() || logic_->settings.full() ? kNever : settings_.front().first;
}

Cycle SwitchPort::next_release() const {
  const bool can =
      !releases_.empty() && !logic_->freed_packets.full() && !logic_->freed_words.full();
  return can ? releases_.front().first : kNever;
}

}  // namespace tutti::sim
