// The switch's data path and its link buffers. An output that is connected to an input passes one
// message, and then reports its tail. All outputs move at once: a cycle for each header and word.
//
// While it drains, a connection ends with its current packet, and every waiting packet is dropped.
#pragma once

#include "hls/network/frame.hpp"
#include "hls/switch/phase_sequencer.hpp"

namespace tutti {
namespace hls {

template <int Bits, int Ports>
struct PhaseCrossbar : Kernel<PhaseCrossbar<Bits, Ports>> {
  static constexpr int kEnds = Ports + 1;

  Stream<bool> drains;
  Stream<Feeder> connections[kEnds];
  Port<Tail> tails[kEnds];
  PacketInlet<Bits> from_host;
  PacketInlet<Bits, kChannelPackets, kChannelWords> from_links[Ports];
  PacketOutlet<Bits> outputs[kEnds];
  Stream<Credit> credits[Ports];
  Port<FrameWords> freed[Ports];  // A packet of this many words has left the port's buffer.
  Port<Incident> stale;

  void tick() {
    const UInt<kEnds> room = room_;
    track_room();
    Taken taken;
    if (draining_ || dropping_ != 0) drop(taken);
    for (uint32_t output = 0; output < kEnds; ++output) {
      Output& state = outputs_[output];
      if (state.connected) {
        serve(output, room.bit(output), taken);
      } else if (!connections[output].empty()) {
        state.feeder = connections[output].read();
        state.connected = true;
      }
    }
    if ((taken.heads | taken.words) != 0) release(taken);
    if (!drains.empty()) draining_ = drains.read();
  }

 private:
  struct Output {
    Feeder feeder;
    FrameWords words_left;
    bool connected = false;
    bool is_tail = false;
  };
  // By input.
  struct Taken {
    uint32_t heads = 0;
    uint32_t words = 0;
    uint32_t packets = 0;
  };

  // Calls `look` on the inlet that feeds an output. Each output thus chooses among four at most.
  template <class Look>
  decltype(auto) at_input(uint32_t output, const Look& look) const {
    const Feeder feeder = outputs_[output].feeder;
    const auto at = [&](uint32_t choice) -> decltype(auto) {
      const uint32_t input = feeding_end<Ports>(output, choice);
      return input == phase_entry::kHostEnd ? look(from_host) : look(from_links[input - 1]);
    };
    return feeder.bit(1) ? (feeder.bit(0) ? at(3) : at(2)) : (feeder.bit(0) ? at(1) : at(0));
  }

  void serve(uint32_t output, bool has_room, Taken& taken) {
    Output& state = outputs_[output];
    const uint32_t input = feeding_end<Ports>(output, state.feeder);
    if (tails[output].full() || (input != phase_entry::kHostEnd && freed[input - 1].full())) return;
    bool ends = state.words_left == 1;
    if (state.words_left != 0) {
      if (outputs[output].words.full() ||
          at_input(output, [](const auto& in) { return +in.words.empty(); }) != 0) {
        return;
      }
      outputs[output].words.write(
          at_input(output, [](const auto& in) -> const Word<Bits>& { return in.words.peek(); }));
      taken.words |= 1U << input;
      --state.words_left;
    } else if (draining_) {
      return disconnect(output);
    } else {
      if (!has_room || outputs[output].heads.full() ||
          at_input(output, [](const auto& in) { return +in.heads.empty(); }) != 0) {
        return;
      }
      const Header& header =
          at_input(output, [](const auto& in) -> const Header& { return in.heads.peek(); });
      begin_packet(output, header);
      taken.heads |= 1U << input;
      ends = header.words == 0;
    }
    taken.packets |= uint32_t{ends} << input;
    if (ends && state.is_tail) disconnect(output);
  }

  void disconnect(uint32_t output) {
    tails[output].write({});
    outputs_[output].connected = false;
  }

  // Takes one packet at a time, while no output is in one and none can begin one.
  void drop(Taken& taken) {
    room_ = 0;
    uint32_t heads = uint32_t{!from_host.heads.empty()};
    uint32_t words = uint32_t{!from_host.words.empty()};
    bool blocked = stale.full();
    for (uint32_t port = 0; port < Ports; ++port) {
      heads |= uint32_t{!from_links[port].heads.empty()} << (port + 1);
      words |= uint32_t{!from_links[port].words.empty()} << (port + 1);
      blocked |= freed[port].full();
    }
    for (const Output& output : outputs_) blocked |= output.connected && dropping_ == 0;
    if (blocked) return;
    if (dropping_ != 0) {
      taken.words = words & dropped_input_;
      taken.packets = dropping_ == 1 ? taken.words : 0;
      if (taken.words != 0) --dropping_;
    } else if ((heads & dropped_input_) != 0) {
      dropping_ = from_host.heads.peek().words;
      for (uint32_t port = 0; port < Ports; ++port) {
        if (dropped_input_.bit(port + 1)) dropping_ = from_links[port].heads.peek().words;
      }
      taken.heads = dropped_input_;
      taken.packets = dropping_ == 0 ? taken.heads : 0;
      stale.write({});
    } else if (heads != 0) {
      dropped_input_ = heads & (0 - heads);
    }
  }

  void begin_packet(uint32_t output, const Header& header) {
    outputs[output].heads.write(header);
    outputs_[output].words_left = header.words;
    outputs_[output].is_tail = header.signal == Signal::kTail;
    if (output != phase_entry::kHostEnd) sent_[output - 1].count(header.words);
  }

  void release(const Taken& taken) {
    if ((taken.heads & 1U) != 0) from_host.heads.read();
    if ((taken.words & 1U) != 0) from_host.words.read();
    for (uint32_t port = 0; port < Ports; ++port) {
      const uint32_t input = 2U << port;
      const FrameWords words = (taken.heads & input) != 0 ? FrameWords{} : leaving_[port];
      if ((taken.heads & input) != 0) leaving_[port] = from_links[port].heads.read().words;
      if ((taken.words & input) != 0) from_links[port].words.read();
      if ((taken.packets & input) != 0) freed[port].write(words);
    }
  }

  // A packet goes to a link only if the far end has room for a whole frame, so it always ends.
  void track_room() {
    uint32_t room = 1U << phase_entry::kHostEnd;
    for (uint32_t port = 0; port < Ports; ++port) {
      room |= uint32_t{has_room(sent_[port], freed_[port])} << (port + 1);
      if (!credits[port].empty()) freed_[port] = credits[port].read();
    }
    room_ = room;
  }

  Output outputs_[kEnds];
  FrameWords leaving_[Ports];
  Credit sent_[Ports];
  Credit freed_[Ports];
  UInt<kEnds> room_;
  bool draining_ = true;
  UInt<kEnds> dropped_input_;  // As a mask.
  FrameWords dropping_;        // Words that are left of its packet.
};

}  // namespace hls
}  // namespace tutti
