// The router's control: routes headers, shares each lane fairly, and keeps the links' credits.
// A header passes in 4 cycles, and goes to a link only if the far end has room for a whole frame,
// so a packet that has begun always ends. The crossbar is told to move the words.
#pragma once

#include "hls/common/round_robin.hpp"
#include "hls/network/frame.hpp"
#include "hls/network/turns.hpp"

namespace tutti {
namespace hls {

// Wide enough to tell apart all of one input's transfers that can be queued.
using Turn = UInt<6>;

template <int Ports>
struct Transfer {
  typename Lanes<Ports>::Index input;
  FrameWords words;
  Turn turn;  // Transfers from this input before this one.
};

template <int Ports>
struct Arbiter : Kernel<Arbiter<Ports>> {
  using Lane = Lanes<Ports>;

  Stream<Setting> settings;
  Stream<Header, kChannelPackets> from_links[Lane::kOfLinks];
  Stream<Header, 4> from_engines[kEngines];
  Stream<Credits> credits[Ports];
  Port<Header> exits[Lane::kExits - 1];
  Port<Transfer<Ports>> transfers[Lane::kExits];
  Port<UInt<1>> freed_packets[Ports];
  Port<Incident> unroutable;

  // A pipeline, from its last stage to its first. Each stage sees what the others did a cycle ago.
  void tick() {
    const LaneMask claimed = claimed_;
    const InputMask routed = routed_;
    const LaneMask ready = claimed != 0 ? claimed & open_lanes() : 0;
    const bool forwarding = forwarding_;
    const uint32_t lane = order_.chosen();
    const uint32_t input = claims_[lane].chosen();

    track_room();
    if (forwarding) forward(lane, input);
    forwarding_ = ready != 0;
    if (forwarding_) order_.choose(ready);
    if (routed != 0) claim_lanes(claimed, routed);
    route_headers(routed);
    if (!settings.empty()) apply(settings.read());
  }

 private:
  static constexpr int kLaneCount = Lane::kInputs + 1;
  using LaneMask = UInt<kLaneCount>;
  using InputMask = UInt<Lane::kInputs>;

  // The lanes that can take a packet in the next cycle.
  LaneMask open_lanes() const {
    uint32_t open = 0;
    for (int lane = 0; lane < kLaneCount; ++lane) {
      const uint32_t exit = Lane::exit_of(lane);
      const bool busy = forwarding_ && Lane::exit_of(order_.chosen()) == exit;
      const bool full = lane == Lane::kDiscard ? unroutable.full() : exits[exit].full();
      const bool has_room = lane >= Lane::kOfLinks || room_.bit(lane);
      open |= uint32_t{!busy && !full && !transfers[exit].full() && has_room} << lane;
    }
    return open;
  }

  void track_room() {
    uint32_t room = 0;
    for (int lane = 0; lane < Lane::kOfLinks; ++lane) {
      room |= uint32_t{has_room(sent_[lane], freed_[lane / kChannels].channels[lane % kChannels])}
              << lane;
    }
    for (int port = 0; port < Ports; ++port) {
      if (!credits[port].empty()) freed_[port] = credits[port].read();
    }
    room_ = room;
  }

  void forward(uint32_t lane, uint32_t input) {
    const bool from_link = input < Lane::kOfLinks;
    if (from_link && freed_packets[input / kChannels].full()) return;
    Header header =
        from_link ? from_links[input].read() : from_engines[Lane::engine_of(input)].read();
    if (from_link) freed_packets[input / kChannels].write(input % kChannels);

    header.channel = lane < Lane::kOfLinks ? lane % kChannels : 0;
    if (lane == Lane::kDiscard) {
      unroutable.write({});
    } else {
      exits[Lane::exit_of(lane)].write(header);
    }
    if (header.words != 0) {
      transfers[Lane::exit_of(lane)].write({input, header.words, turns_[input]});
    }
    for (uint32_t each = 0; each < Lane::kInputs; ++each) {
      if (each == input && header.words != 0) ++turns_[each];
    }
    for (uint32_t each = 0; each < Lane::kOfLinks; ++each) {
      if (each == lane) sent_[each].count(header.words);
    }
    claimed_ &= ~bit_at(lane);
    routed_ &= ~bit_at(input);
  }

  void claim_lanes(LaneMask claimed, InputMask routed) {
    static constexpr TurnTable<Ports> kTurns;
    uint32_t wanted = 0;
    uint32_t strays = 0;
    for (int input = 0; input < Lane::kInputs; ++input) {
      const uint32_t lane = uint32_t{routed.bit(input)} << wants_[input];
      wanted |= lane & kTurns.lanes[input];
      strays |= uint32_t{(lane & ~kTurns.lanes[input]) != 0} << input;
    }
    const LaneMask newly = (wanted | uint32_t{strays != 0} << Lane::kDiscard) & ~claimed;
    if (newly == 0) return;
    for (uint32_t lane = 0; lane < kLaneCount; ++lane) {
      if (!newly.bit(lane)) continue;
      uint32_t contenders = lane == Lane::kDiscard ? strays : 0;
      for (int input = 0; input < Lane::kInputs; ++input) {
        contenders |= (uint32_t{wants_[input] == lane} & kTurns.lanes[input] >> lane) << input;
      }
      claims_[lane].choose(contenders & routed);
    }
    claimed_ |= newly;
  }

  void route_headers(InputMask routed) {
    const InputMask fresh =
        (offering(from_links) | offering(from_engines) << Lane::kOfLinks) & ~routed;
    if (fresh == 0) return;
    for (int input = 0; input < Lane::kInputs; ++input) {
      if (!fresh.bit(input)) continue;
      const Header& header = input < Lane::kOfLinks ? from_links[input % Lane::kOfLinks].peek()
                                                    : from_engines[Lane::engine_of(input)].peek();
      wants_[input] = route<Ports>(place_, header, input);
    }
    routed_ |= fresh;
  }

  void apply(const Setting& setting) {
    if (setting.address == reg::kNode) own_node_ = setting.value;
    if (setting.address == reg::kLastNode) last_node_ = setting.value;
    if (setting.address == reg::kFabric) switched_ = fabric_mode::kSwitched.get(setting.value) != 0;
    place_ = place_of(own_node_, last_node_);
    place_.switched = switched_;
  }

  NodeAddress own_node_;
  NodeAddress last_node_;
  bool switched_ = false;
  Place place_;
  // The input's first header has a route.
  InputMask routed_;
  typename Lane::Index wants_[Lane::kInputs];
  Turn turns_[Lane::kInputs];
  // The lane has chosen its next input.
  LaneMask claimed_;
  RoundRobin<Lane::kInputs> claims_[kLaneCount];
  RoundRobin<kLaneCount> order_;
  bool forwarding_ = false;

  Credit sent_[Lane::kOfLinks];
  Credits freed_[Ports];
  UInt<Lane::kOfLinks> room_;
};

}  // namespace hls
}  // namespace tutti
