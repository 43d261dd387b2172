// How one member runs an exchange whose sizes all members know, and a group's memory of such plans.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "collectives/exchange_method.hpp"
#include "collectives/irregular/pacing.hpp"
#include "collectives/irregular/paths.hpp"
#include "runtime/card/exchange/census.hpp"
#include "runtime/card/exchange/packing.hpp"

namespace tutti::card {

// The part of a call that is equal on all members.
struct ExchangeForm {
  CollectiveKind kind = CollectiveKind::kAlltoall;
  uint32_t root = 0;
  std::optional<ExchangeMethod> method;

  bool operator==(const ExchangeForm&) const = default;
};

struct IrregularPlan {
  ExchangeForm form;
  Census census;
  Packing packing;
  std::optional<ExchangeMethod> method;  // None leaves it to be chosen as for equal blocks.

  // It has no timetable, but might have had one if its matrix had been expected to come again.
  bool is_makeshift = false;

  // Of a timed method: this member's, for each command of a round.
  std::vector<irregular::Itinerary> itineraries = {};
  // Of two stages: each move's place in its relay's room, which is a member's first landing.
  std::vector<std::vector<uint64_t>> relay_places = {};
  uint64_t relay_words = 0;
  bool is_relayed() const { return !relay_places.empty(); }
  // That one command sends or receives.
  uint32_t most_moves() const;
};

// All members of a group make the same calls on theirs, so they remember the same.
class IrregularPlans {
 public:
  using Plan = std::shared_ptr<const IrregularPlan>;

  // The plan of the last exchange that took a census, if it is worth proposing again.
  Plan last(const ExchangeForm& form) const;
  void forget_last() { proposes_last_ = false; }
  // The last plan has served again.
  void note_repeat();

  Plan plan(const ExchangeForm& form, Census census, const irregular::Paths& paths, uint32_t rank,
            uint32_t word_bytes);

 private:
  std::deque<Plan> recent_;  // The latest first.
  bool proposes_last_ = false;
  bool repeats_ = true;  // A matrix has come again since the last new one, or there was none.
};

}  // namespace tutti::card
