// A switch under test with the far ends of its links, and what each of its outputs should give.
#pragma once

#include <deque>
#include <map>

#include "testbench/common/stimulus.hpp"
#include "testbench/switch/switch_top.hpp"

namespace tutti::testbench {

enum End : uint8_t { kHost, kEast, kWest, kNorth, kSouth };
using Routes = std::map<End, End>;  // The input of each busy output.

// The inputs that each output's feeders name, in order.
inline const std::vector<End>& feeders_of(End output) {
  static const std::vector<End> feeders[] = {{kEast, kWest, kNorth, kSouth},
                                             {kHost, kWest},
                                             {kHost, kEast},
                                             {kHost, kSouth, kEast, kWest},
                                             {kHost, kNorth, kEast, kWest}};
  return feeders[output];
}

template <int Bits, int Ports>
class SwitchRig {
 public:
  struct Message {
    std::vector<Header> headers;  // The sequence of each is its phase.
    Words<Bits> words;
  };

  explicit SwitchRig(uint64_t seed = 1) : bench(seed), dut(bench.dut()) {
    for (int port = 0; port < Ports; ++port) {
      bench.on_receive(dut.outputs[port + 1].heads,
                       [this, port](const Header& header) { hold(far_ends_[port], header); });
    }
    bench.each_cycle([this] {
      for (int port = 0; port < Ports; ++port) {
        if (below(bench.random(), 100) < emptying) release(port);
      }
    });
  }

  Routes random_routes() {
    Routes routes;
    uint32_t taken = 0;
    const uint32_t first = below(bench.random(), Ports + 1);
    for (uint32_t turn = 0; turn <= Ports; ++turn) {
      const auto output = static_cast<End>((first + turn) % (Ports + 1));
      const End input = feeders_of(output)[below(bench.random(), feeders_of(output).size())];
      if (input > Ports || (taken >> input & 1U) != 0) continue;
      taken |= 1U << input;
      routes[output] = input;
    }
    return routes;
  }

  void install(uint32_t first, const std::vector<Routes>& phases) {
    for (uint32_t index = 0; index < phases.size(); ++index) {
      uint32_t entry = (first + index) << 16U;
      for (const auto& [output, input] : phases[index]) {
        const std::vector<End>& feeders = feeders_of(output);
        const auto feeder =
            static_cast<uint32_t>(std::ranges::find(feeders, input) - feeders.begin());
        entry |= (4U | feeder) << 3U * output;
      }
      bench.send(dut.settings, {reg::kPhase, entry});
      bench.send(dut.settings, {reg::kJobKey, ~entry & 0xFFFF});
    }
    bench.drain(4);
  }

  void claim(bool claimed = true) {
    bench.send(dut.claims, claimed);
    bench.run_until([this] { return bench.waiting(dut.claims) == 0; });
    bench.run(4);
  }

  // The next message that `output` should give.
  Message expect(uint32_t phase, End output, uint32_t words) {
    const Message message = random_message(phase, words);
    append(expected_[output].headers, message.headers);
    append(expected_[output].words, message.words);
    return message;
  }

  Message random_message(uint32_t phase, uint32_t words) {
    Message message{{}, random_words<Bits>(bench.random(), words)};
    do {
      Header header = random_header(bench.random(), std::min(words, kFrameWords));
      words -= header.words;
      header.sequence = phase;
      header.signal = words == 0 ? Signal::kTail : Signal::kData;
      message.headers.push_back(header);
    } while (words != 0);
    return message;
  }

  void offer(End input, const Message& message) {
    bench.send_all(dut.inputs[input].heads, message.headers);
    bench.send_all(dut.inputs[input].words, message.words);
    for (const Header& header : message.headers) offered_[input].push_back(header.words);
  }

  size_t packets_from(End output) { return bench.received(dut.outputs[output].heads).size(); }

  void check_outputs() {
    bench.drain(50);
    for (int end = 0; end <= Ports; ++end) {
      CAPTURE(end);
      CHECK((bench.received(dut.outputs[end].heads) == expected_[end].headers));
      CHECK((bench.received(dut.outputs[end].words) == expected_[end].words));
      if (end != kHost) CHECK(bench.received(dut.freed[end - 1]) == offered_[end]);
    }
  }

  Bench<SwitchTop<Bits, Ports>> bench;
  SwitchTop<Bits, Ports>& dut;
  // The chance in a hundred, in each cycle, that a packet leaves a far end's buffer.
  uint32_t emptying = 100;

 private:
  struct FarEnd {
    std::deque<uint32_t> packets;
    uint32_t words = 0;
    uint32_t freed_words = 0;
    uint32_t freed_packets = 0;
  };

  static void hold(FarEnd& far, const Header& header) {
    far.packets.push_back(header.words);
    far.words += header.words;
    REQUIRE((far.words <= kChannelWords && far.packets.size() <= kChannelPackets));
  }

  void release(int port) {
    FarEnd& far = far_ends_[port];
    if (far.packets.empty()) return;
    far.words -= far.packets.front();
    far.freed_words += far.packets.front();
    far.packets.pop_front();
    bench.send(dut.credits[port], {far.freed_words, ++far.freed_packets});
  }

  FarEnd far_ends_[Ports];
  Message expected_[Ports + 1];
  std::vector<FrameWords> offered_[Ports + 1];
};

}  // namespace tutti::testbench
