// The card-reachable memory of an exchange, and where each block lies in it.
//
// An exchange goes in rounds, each of which moves one slice of every block. Arrivals land a slice
// apart in rank order, so a sender knows their place without asking; or, if all know the sizes, as
// their Packing says. Buffers that the card can use as they are take no room; the others are staged
// in one bay, or in two by turns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hls/interface/exchange.hpp"
#include "runtime/card/card.hpp"
#include "runtime/card/exchange/blocks.hpp"
#include "runtime/card/exchange/copy_list.hpp"
#include "runtime/card/group_plan.hpp"

namespace tutti::card {

// Equal on all members.
struct Slicing {
  uint32_t words = 1;  // Of the longest slice.
  uint32_t rounds = 1;
  const IrregularPlan* plan = nullptr;  // Without one, all slices have that length.

  static Slicing of(uint32_t longest_words, uint32_t most_words);
  static Slicing of(const IrregularPlan& plan);
};

// For a member that stages this much in all.
uint32_t rounds_to_stage(uint64_t bytes);

// Bytes in card-reachable memory, from a word.
struct Extent {
  uint32_t word = 0;
  size_t bytes = 0;
};

class Workspace {
 public:
  // Nothing if the memory is not free now. Slices of one word always have room, without a plan.
  static std::optional<Workspace> reserve(Card& card, const GroupPlan& plan,
                                          const ExchangeBlocks& blocks, Slicing slicing,
                                          uint32_t most_steps);

  uint32_t bays() const { return bays_; }
  Slicing slicing() const { return slicing_; }

  Extent outgoing(uint32_t round, uint32_t peer) const;
  Extent incoming(uint32_t round, uint32_t peer) const;
  // Of a block, in its receiver's landing.
  uint32_t position(uint32_t from, uint32_t to) const;
  uint32_t landing(uint32_t round) const;
  uint32_t landing_words() const { return landing_words_; }
  // Where pieces wait between two stages.
  uint32_t relay_room() const { return static_cast<uint32_t>(start_ + program_words_); }
  uint32_t relay_words() const { return static_cast<uint32_t>(relay_words_); }

  CopyList copies_in(uint32_t round) const;
  CopyList copies_out(uint32_t round) const;
  // Before the round's first command, and after its last.
  void sync_to_card(uint32_t round) const;
  void sync_from_card(uint32_t round) const;
  // Returns its place. There is room for one program at a time.
  uint32_t write_program(std::span<const hls::ExchangeStep> steps) const;

 private:
  Workspace(Card& card, const GroupPlan& plan, const ExchangeBlocks& blocks, Slicing slicing);

  void place_source();
  void place_landing();
  bool take_memory(uint32_t bays);
  uint32_t slice_words(uint32_t from, uint32_t to) const;
  std::span<const std::byte> source_slice(uint32_t round, uint32_t peer) const;
  std::span<std::byte> destination_slice(uint32_t round, uint32_t peer) const;
  size_t arriving_bytes(uint32_t round, uint32_t peer) const;
  uint32_t bay(uint32_t round) const;
  std::span<std::byte> bytes_of(Extent extent) const;

  Card& card_;
  const GroupPlan& plan_;
  const ExchangeBlocks& blocks_;
  Slicing slicing_;
  // For each peer: the word in memory, or if the source is staged the word in a bay.
  std::vector<uint32_t> sources_;
  bool stages_source_ = false;
  std::optional<uint32_t> direct_landing_;
  uint32_t landing_words_ = 0;

  // A bay has the staged source, then the staged landing.
  size_t source_words_ = 0;
  size_t bay_words_ = 0;
  size_t program_words_ = 0;
  size_t relay_words_ = 0;
  uint32_t bays_ = 1;
  std::optional<RangeAllocator::Lease> lease_;
  uint32_t start_ = 0;
};

}  // namespace tutti::card
