// The designs under test, compiled apart because they take most of the time.
#pragma once

#include <memory>

#include "hls/network/frame.hpp"
#include "hls/pins.hpp"
#include "hls/primitives/native/model.hpp"

namespace tutti::fuzz {

using namespace tutti::hls;

// The narrowest card runs the most cycles in a second.
constexpr int kBits = 128;
constexpr int kPorts = 2;
constexpr uint32_t kWordBytes = kBits / 8;
using Pins = CardPins<kBits, kPorts>;

// The far end of a cable, made of the card's own link kernels.
struct FarPins {
  Port<LinkBeat<kBits>> cable_in;
  Stream<LinkBeat<kBits>> cable_out;
  PacketOutlet<kBits> to_card;
  PacketInlet<kBits> from_card[kLinkChannels];
  Stream<Credits> credits;
  Stream<Credit> switch_credits;
  Stream<uint32_t> alarms;
  Port<UInt<1>> freed_packets;
  Port<FrameWords> freed_words[kLinkChannels];
};

std::unique_ptr<Model<Pins>> make_card();
std::unique_ptr<Model<FarPins>> make_far_end();

}  // namespace tutti::fuzz
