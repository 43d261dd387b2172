// Turns a fuzzer's bytes into moves of a bad host and a bad neighbour. Most begin as something
// right and then have a field or two spoiled, since that gets furthest into the card.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <span>

#include "fuzz/card/rig.hpp"

namespace tutti::fuzz {

class Moves {
 public:
  using Move = void (Moves::*)();

  // Each move is drawn from `choices`.
  static void play(std::string_view input, std::span<const Move> choices);

  void wait();
  void post_pair();
  void start_innocent() { rig_.start_innocent(); }
  void stall_memory() { rig_.host.memory_stalls = below(256); }
  void reopen();

  void post_spoiled_pair();
  void flood_queue();
  void spoil_program();
  void spoil_table();
  void write_any_register();

  void spoil_packet();
  void repeat_packet();
  void invent_packet();
  void forge_trailer();

 private:
  enum class Fate : uint8_t { kKept, kSpoiled, kDropped, kDoubled };

  explicit Moves(std::string_view input);
  uint32_t below(uint32_t bound) { return bytes_.ConsumeIntegralInRange<uint32_t>(0, bound - 1); }
  uint32_t slot() { return below(kFuzzedSlots); }
  uint32_t spoiled(uint32_t value);
  Collective collective();
  void spoil(Command& command);
  void spoil(Packet& packet);
  void pass_back(Cable& to, Packet packet);

  FuzzedDataProvider bytes_;
  Rig rig_;
  Fate fate_ = Fate::kKept;
  uint32_t packets_before_fate_ = 0;
  std::vector<Packet> seen_;
};

}  // namespace tutti::fuzz
