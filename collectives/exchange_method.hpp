#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tutti {

// How the blocks of an all-to-all, allgather, gather or scatter cross the network.
enum class ExchangeMethod : uint8_t {
  // By the fabric's schedule, on the switch's own channel. These need a member on every card.
  // On a fat tree, a barrier comes before each phase of a tree (kPhased) or each shift (kBarriers).
  kPhased,     // Each port moves on when its own tail has passed.
  kPhasedAnd,  // A card's ports move on together, when all their tails have.
  kBarriers,   // A barrier comes before each phase.
  // As ordinary traffic.
  kShift,   // In step d, each member sends to the one d places on.
  kRandom,  // Each member has an order of its own.
  kRing,    // Allgather only: members pass on what they receive.
  // All-to-all only: as ordinary traffic, by a timetable for its sizes. See irregular/methods.hpp.
  kFirstFit,
  kMaxSum,
  kMaxMin,
  kSplit,
  kTwoStage,
  kStaggered,
};

inline constexpr std::array kExchangeMethods{
    ExchangeMethod::kPhased,   ExchangeMethod::kPhasedAnd, ExchangeMethod::kBarriers,
    ExchangeMethod::kShift,    ExchangeMethod::kRandom,    ExchangeMethod::kRing,
    ExchangeMethod::kFirstFit, ExchangeMethod::kMaxSum,    ExchangeMethod::kMaxMin,
    ExchangeMethod::kSplit,    ExchangeMethod::kTwoStage,  ExchangeMethod::kStaggered};

constexpr bool is_timed(ExchangeMethod method) {
  return method >= ExchangeMethod::kFirstFit;
}

constexpr bool is_scheduled(ExchangeMethod method) {
  return method <= ExchangeMethod::kBarriers;
}

constexpr std::string_view exchange_method_name(ExchangeMethod method) {
  constexpr std::array<std::string_view, kExchangeMethods.size()> kNames{
      "phased",    "phased-and", "barriers", "shift", "random",    "ring",
      "first-fit", "max-sum",    "max-min",  "split", "two-stage", "staggered"};
  return kNames.at(static_cast<size_t>(method));
}

}  // namespace tutti
