// The fabric's all-to-all schedule as one card sees it, and the use of that card's switch.
// Thread-safe.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "collectives/topology.hpp"

namespace tutti::card {

struct Phase {
  uint32_t entry = 0;                                  // As hls::phase_entry describes it.
  std::optional<uint32_t> destination = std::nullopt;  // The node that this card sends to.
  bool receives = false;
};

// Empty if the fabric's schedule is too large to plan, or for the card's table.
std::vector<Phase> phases_at(const Topology& topology, uint32_t node);

class Card;

class PhaseTable {
 public:
  // The switch is one exchange's for as long as it holds one of these.
  class Claim {
   public:
    explicit Claim(PhaseTable& table);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    // False if another exchange had the switch. Nothing ever waits for it.
    bool granted() const { return granted_; }

   private:
    PhaseTable& table_;
    bool granted_ = false;
  };

  explicit PhaseTable(Card& card) : card_(card) {}

  // The first call plans them and loads the card's table.
  std::span<const Phase> phases();

 private:
  Card& card_;
  std::mutex mutex_;
  std::optional<std::vector<Phase>> phases_;
  bool claimed_ = false;
};

}  // namespace tutti::card
