#include "fuzz/card/models.hpp"

#include "hls/card.hpp"

namespace tutti::fuzz {
namespace {

struct FarEnd : FarPins {
  Link<kBits> link;

  FarEnd() {
    link.keeper.serve_any_job();
    connect(cable_in, link.checker.cable);
    connect(link.sender.cable, cable_out);
    connect(to_card, link.sender.packets);
    connect(link.checker.credits, credits);
    connect(link.checker.switch_credits, switch_credits);
    connect(link.keeper.alarms, alarms);
    connect(freed_packets, link.sender.freed_packets);
    for (uint32_t channel = 0; channel < kLinkChannels; ++channel) {
      connect(link.gate.channels[channel], from_card[channel]);
      connect(freed_words[channel], channel == kScheduledChannel
                                        ? link.sender.freed_scheduled
                                        : link.sender.freed_words[channel % kChannels]);
    }
  }
};

}  // namespace

std::unique_ptr<Model<Pins>> make_card() {
  return std::make_unique<NativeModel<Card<kBits, kPorts>, Pins>>();
}

std::unique_ptr<Model<FarPins>> make_far_end() {
  return std::make_unique<NativeModel<FarEnd, FarPins>>();
}

}  // namespace tutti::fuzz
