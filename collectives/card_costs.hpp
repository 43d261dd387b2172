// What the card's steps take, in cycles, on the alveo-100g profile. They steer the choice of
// patterns, trees and methods, in whole numbers so that no two members can round a tie differently.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tutti::card_costs {

// A cable and the router behind it.
constexpr uint32_t kHop = 142;
// What each switch on the way adds, with its share of the ports that face the cards.
constexpr uint32_t kSwitch = 26;

// Small messages.
constexpr uint32_t kRound = 25;
constexpr uint32_t kSend = 4;
constexpr uint32_t kFold = 10;

// A block that a card passes on: a hop, a write to host memory and a read from it.
constexpr uint32_t kRelay = 620;

constexpr uint32_t kFrameWords = 32;

// What a level of a tree adds to its hops: an engine, and the wait for a whole frame.
constexpr uint64_t tree_level(uint64_t frame_words) {
  return 33 + frame_words * 12 / 5;
}

// A link carries 0.72 words of payload a cycle, and a card serves one child in a cycle.
constexpr uint64_t stream(uint64_t words, uint32_t children) {
  return std::max(words * 100 / 72, words * children);
}

// Behind a switch, all of a card's streams share one cable.
constexpr uint64_t stream_through_one_port(uint64_t words, uint32_t streams) {
  return stream(words * streams, 1);
}

}  // namespace tutti::card_costs
