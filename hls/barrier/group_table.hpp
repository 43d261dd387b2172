// Each group's pattern, as the host wrote it: its rounds, and the peer on each edge.
#pragma once

#include "hls/network/packet.hpp"

namespace tutti {
namespace hls {

struct Round {
  uint32_t send = 0;
  uint32_t wait = 0;
  UInt<round_order::kOwnPosition.width> own_position;
  bool drops_own = false;
  bool last = false;
};

using RoundNumber = UInt<index_bits(kMaxRounds)>;

constexpr uint32_t kTableBlockBytes = 4 * kMaxEdges;
static_assert(kMaxRounds * reg::kRoundBytes == kTableBlockBytes &&
                  reg::kEdges % kTableBlockBytes == 0 && reg::kRounds % kTableBlockBytes == 0,
              "the tables' registers are told apart by their high address bits");

inline bool names_edge(const Setting& setting) {
  return setting.address / kTableBlockBytes == reg::kEdges / kTableBlockBytes;
}
inline uint32_t edge_named(const Setting& setting) {
  return setting.address / 4 % kMaxEdges;
}

// Part of a kernel. What is looked up shows from the next cycle until the next look-up.
class GroupTable {
 public:
  void look_up_round(Slot slot, RoundNumber round) { rounds_.read(slot * kMaxRounds + round); }
  const Round& round() const { return rounds_.data(); }
  void look_up_peer(Slot slot, EdgeNumber edge) { peers_.read(slot * kMaxEdges + edge); }
  uint32_t peer() const { return peers_.data(); }

  // These two not in the same cycle.
  void set_peer(Slot slot, EdgeNumber edge, uint32_t peer) {
    peers_.write(slot * kMaxEdges + edge, peer);
  }
  void apply(const Setting& setting) {
    const uint32_t value = setting.value;
    if (setting.address == reg::kGroup) selected_ = group::kSlot.get(value);
    if (names_edge(setting)) set_peer(selected_, edge_named(setting), value);
    if (setting.address / kTableBlockBytes != reg::kRounds / kTableBlockBytes) return;
    const uint32_t part = setting.address % reg::kRoundBytes;
    if (part == reg::kRoundOrder) {
      rounds_.write(selected_ * kMaxRounds + setting.address / reg::kRoundBytes % kMaxRounds,
                    {send_, wait_, round_order::kOwnPosition.get(value),
                     round_order::kDropsOwn.get(value) != 0, round_order::kLast.get(value) != 0});
    }
    if (part == reg::kRoundSend) send_ = value;
    if (part == reg::kRoundWait) wait_ = value;
  }

 private:
  Ram<Round, kGroupSlots * kMaxRounds> rounds_;
  Ram<uint32_t, kGroupSlots * kMaxEdges> peers_;
  Slot selected_;
  uint32_t send_ = 0;
  uint32_t wait_ = 0;
};

}  // namespace hls
}  // namespace tutti
