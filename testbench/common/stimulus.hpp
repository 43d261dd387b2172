// Random items for benches, and ways to compare what comes out.
#pragma once

#include <algorithm>
#include <random>
#include <tuple>
#include <vector>

#include "hls/network/packet.hpp"
#include "testbench/harness/bench.hpp"
#include "tests/support/catch.hpp"

namespace tutti::hls {

template <int Bits>
bool operator==(const Word<Bits>& a, const Word<Bits>& b) {
  return std::ranges::equal(a.lane, b.lane);
}

inline bool operator==(const Header& a, const Header& b) {
  const auto fields = [](const Header& h) {
    return std::tuple<uint32_t, uint32_t, uint32_t, Engine, Signal, uint32_t, uint32_t, uint32_t,
                      uint32_t, uint32_t, uint32_t>(h.position, h.node, h.sequence, h.engine,
                                                    h.signal, h.channel, h.words, h.tail_bytes,
                                                    h.slot, h.generation, h.edge);
  };
  return fields(a) == fields(b);
}

}  // namespace tutti::hls

namespace tutti::testbench {

using Random = std::mt19937_64;
template <int Bits>
using Words = std::vector<hls::Word<Bits>>;

inline uint32_t below(Random& random, uint64_t bound) {
  return static_cast<uint32_t>(random() % bound);
}

template <int Bits = 512>
Words<Bits> random_words(Random& random, size_t count) {
  Words<Bits> words(count);
  for (hls::Word<Bits>& word : words) {
    for (uint64_t& lane : word.lane) lane = random();
  }
  return words;
}

template <int Bits = 512>
hls::Word<Bits> random_word(Random& random) {
  return random_words<Bits>(random, 1).front();
}

// Favours the shortest and the longest.
inline uint32_t random_length(Random& random, uint32_t least) {
  const uint32_t kind = below(random, 4);
  return kind == 0 ? least : kind == 1 ? hls::kFrameWords : 1 + below(random, hls::kFrameWords);
}

inline hls::Header random_header(Random& random, uint32_t words) {
  return {static_cast<uint32_t>(random()),
          random(),
          random(),
          static_cast<hls::Engine>(below(random, hls::kEngines)),
          static_cast<hls::Signal>(below(random, 4)),
          below(random, hls::kLinkChannels),
          words,
          random(),
          random(),
          random(),
          random()};
}

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

template <class T, class Projection>
auto each_of(const std::vector<T>& items, Projection projection) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Projection, const T&>>> projected;
  projected.reserve(items.size());
  for (const T& item : items) projected.push_back(std::invoke(projection, item));
  return projected;
}

template <class Top, class Inlet, class Head, int Bits>
void send_packet(Bench<Top>& bench, const Inlet& inlet, const Head& head,
                 const Words<Bits>& words) {
  bench.send(inlet.heads, head);
  bench.send_all(inlet.words, words);
}

// Cycles from the first item into one pin to the first item out of another. Passing straight
// through a kernel takes 2: one in its input's queue, and one in the next queue.
template <class Top, class In, class Out>
uint64_t latency(Bench<Top>& bench, const In& in, const Out& out) {
  return bench.cycles(out).at(0) - bench.cycles(in).at(0);
}

// Cycles from a pin's first item to its last, both included.
template <class Top, class Pin>
uint64_t duration(Bench<Top>& bench, const Pin& pin) {
  const std::vector<uint64_t>& cycles = bench.cycles(pin);
  return cycles.at(cycles.size() - 1) - cycles.front() + 1;
}

inline hls::Setting group_setting(hls::GroupAction action, uint32_t slot, uint32_t generation) {
  using namespace hls::group;
  return {hls::reg::kGroup, static_cast<uint32_t>(kAction.put(static_cast<uint32_t>(action)) |
                                                  kSlot.put(slot) | kGeneration.put(generation))};
}

inline uint32_t peer_of(uint32_t node, uint32_t slot, uint32_t generation, uint32_t edge) {
  using namespace hls::peer;
  return static_cast<uint32_t>(kNode.put(node) | kSlot.put(slot) | kGeneration.put(generation) |
                               kEdge.put(edge));
}

// Applies settings before anything else is sent.
template <class Top>
void configure(Bench<Top>& bench, const std::vector<hls::Setting>& settings) {
  bench.send_all(bench.dut().settings, settings);
  bench.drain(4);
}

}  // namespace tutti::testbench

using namespace tutti::hls;
using namespace tutti::testbench;
