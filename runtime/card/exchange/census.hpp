// What each member tells the others about its part in an exchange of unequal blocks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collectives/irregular/matrix.hpp"
#include "runtime/card/card.hpp"
#include "runtime/card/exchange/blocks.hpp"

namespace tutti::card {

// The bytes that it sends to each member, then flags; in whole words.
using CensusForm = std::vector<uint32_t>;

enum CensusFlag : uint32_t {
  kWantsPacking = 1,  // Room for the longest block in each place would cost more than a census.
  kWantsRounds = 2,   // It has too much to stage at once.
  kIsTooLong = 4,     // One of its sizes does not fit in the form.
};

// Room for the longest block in each place comes to enough for a census to pay.
bool may_want_packing(uint64_t longest_bytes, uint32_t members);
CensusForm fill_in_census(const Card& card, const ExchangeBlocks& blocks, uint32_t rank,
                          uint32_t members);

// Everyone's forms, in rank order.
struct Census {
  uint32_t members = 0;
  std::vector<uint32_t> forms;

  std::span<const uint32_t> form_of(uint32_t member) const {
    return std::span(forms).subspan(member * (forms.size() / members), forms.size() / members);
  }
  bool anyone(CensusFlag flag) const;
  irregular::Matrix bytes() const;

  bool operator==(const Census&) const = default;
};

}  // namespace tutti::card
