#include "runtime/card/exchange/workspace.hpp"

#include <algorithm>

namespace tutti::card {
namespace {

// Only the copies of the middle rounds overlap the card's work, so long copies need several rounds.
constexpr uint32_t kEnoughRounds = 4;
constexpr size_t kSmallBayBytes = size_t{512} << 10U;
constexpr size_t kLargeBayBytes = size_t{2} << 20U;

size_t most_bay_bytes(Slicing slicing) {
  // A plan's rounds are agreed already.
  if (slicing.plan != nullptr) return SIZE_MAX;
  return slicing.rounds >= kEnoughRounds || slicing.words == 1 ? kLargeBayBytes : kSmallBayBytes;
}

template <class Byte>
std::span<Byte> slice_of(std::span<Byte> block, size_t slice, uint32_t round) {
  const std::span<Byte> rest = block.subspan(std::min(block.size(), round * slice));
  return rest.first(std::min(rest.size(), slice));
}

}  // namespace

uint32_t rounds_to_stage(uint64_t bytes) {
  const uint64_t few = std::min<uint64_t>(bytes / (kSmallBayBytes + 1) + 1, kEnoughRounds);
  return static_cast<uint32_t>(std::max(few, irregular::divide_up(bytes, kLargeBayBytes)));
}

Slicing Slicing::of(const IrregularPlan& plan) {
  const auto words = static_cast<uint32_t>(plan.packing.longest_slice());
  return {std::max(words, 1U), plan.packing.rounds(), &plan};
}

Slicing Slicing::of(uint32_t longest_words, uint32_t most_words) {
  const uint32_t words = std::max(longest_words, 1U);
  const uint32_t rounds = (words - 1) / most_words + 1;
  return {(words - 1) / rounds + 1, rounds};
}

Workspace::Workspace(Card& card, const GroupPlan& plan, const ExchangeBlocks& blocks,
                     Slicing slicing)
    : card_(card), plan_(plan), blocks_(blocks), slicing_(slicing), sources_(plan.size()) {}

std::optional<Workspace> Workspace::reserve(Card& card, const GroupPlan& plan,
                                            const ExchangeBlocks& blocks, Slicing slicing,
                                            uint32_t most_steps) {
  if (slicing.words > hls::exchange_step::kWords.max() ||
      uint64_t{slicing.words} * plan.size() > UINT32_MAX || most_steps > hls::kMaxSteps) {
    return std::nullopt;
  }
  Workspace space(card, plan, blocks, slicing);
  space.program_words_ = card.words_in(size_t{most_steps} * hls::exchange_step::kBytes);
  if (slicing.plan != nullptr) space.relay_words_ = slicing.plan->relay_words;
  space.place_source();
  space.place_landing();
  if (space.bay_words_ * card.word_bytes() > most_bay_bytes(slicing)) return std::nullopt;
  const bool takes_turns = slicing.rounds > 1;
  if (space.take_memory(takes_turns ? 2 : 1) || (slicing.words == 1 && space.take_memory(1))) {
    return space;
  }
  return std::nullopt;
}

void Workspace::place_source() {
  stages_source_ = blocks_.overwrites_source();
  for (uint32_t peer = 0; peer < plan_.size() && !stages_source_; ++peer) {
    const std::span<const std::byte> block = blocks_.outgoing(peer);
    if (peer == plan_.rank() || block.empty()) continue;
    const std::optional<uint32_t> word = card_.word_offset(block.data(), block.size());
    sources_[peer] = word.value_or(0);
    stages_source_ = !word;
  }
  for (uint32_t peer = 0; peer < plan_.size() && stages_source_; ++peer) {
    if (peer == plan_.rank()) continue;
    const size_t first = blocks_.sends_one_block() ? 0 : source_words_;
    const size_t words = card_.words_in(source_slice(0, peer).size());
    sources_[peer] = static_cast<uint32_t>(first);
    source_words_ = std::max(source_words_, first + words);
  }
}

void Workspace::place_landing() {
  bool is_direct = slicing_.rounds == 1;
  std::optional<uint32_t> start;
  for (uint32_t peer = 0; peer < plan_.size(); ++peer) {
    const size_t bytes = arriving_bytes(0, peer);
    if (peer == plan_.rank() || bytes == 0) continue;
    const uint32_t place = position(peer, plan_.rank());
    landing_words_ = place + card_.words_in(bytes);
    const std::span<std::byte> block = destination_slice(0, peer);
    const std::optional<uint32_t> word = card_.word_offset(block.data(), bytes);
    if (word && !start) start = *word - place;
    is_direct =
        is_direct && word && *word >= place && start == *word - place && block.size() == bytes;
  }
  if (is_direct) direct_landing_ = start.value_or(0);
  bay_words_ = source_words_ + (is_direct ? 0 : landing_words_);
}

bool Workspace::take_memory(uint32_t bays) {
  const size_t bytes = (program_words_ + relay_words_ + bays * bay_words_) * card_.word_bytes();
  const bool borrows = bytes > card_.map().own_staging_bytes;
  if (borrows) lease_ = card_.heap().allocate(bytes);
  start_ = card_.words_in(lease_ ? lease_->start() : card_.map().own_staging(plan_.slot()));
  bays_ = bays;
  return !borrows || lease_;
}

uint32_t Workspace::slice_words(uint32_t from, uint32_t to) const {
  if (slicing_.plan == nullptr) return slicing_.words;
  return static_cast<uint32_t>(slicing_.plan->packing.slices().at(from, to));
}

std::span<const std::byte> Workspace::source_slice(uint32_t round, uint32_t peer) const {
  const size_t slice = size_t{slice_words(plan_.rank(), peer)} * card_.word_bytes();
  return slice_of(blocks_.outgoing(peer), slice, round);
}

std::span<std::byte> Workspace::destination_slice(uint32_t round, uint32_t peer) const {
  const size_t slice = size_t{slice_words(peer, plan_.rank())} * card_.word_bytes();
  return slice_of(blocks_.incoming(peer), slice, round);
}

// With a plan it is what the sender has, which may be less than there is room for.
size_t Workspace::arriving_bytes(uint32_t round, uint32_t peer) const {
  if (slicing_.plan == nullptr) return destination_slice(round, peer).size();
  return slicing_.plan->packing.bytes(peer, plan_.rank(), round);
}

uint32_t Workspace::bay(uint32_t round) const {
  return static_cast<uint32_t>(relay_room() + relay_words_ + round % bays_ * bay_words_);
}

std::span<std::byte> Workspace::bytes_of(Extent extent) const {
  if (extent.bytes == 0) return {};
  return card_.memory().subspan(size_t{extent.word} * card_.word_bytes(), extent.bytes);
}

Extent Workspace::outgoing(uint32_t round, uint32_t peer) const {
  return {sources_[peer] + (stages_source_ ? bay(round) : round * slice_words(plan_.rank(), peer)),
          source_slice(round, peer).size()};
}

Extent Workspace::incoming(uint32_t round, uint32_t peer) const {
  return {landing(round) + position(peer, plan_.rank()), arriving_bytes(round, peer)};
}

uint32_t Workspace::position(uint32_t from, uint32_t to) const {
  if (slicing_.plan == nullptr) return blocks_.receives_one_block() ? 0 : from * slicing_.words;
  return static_cast<uint32_t>(slicing_.plan->packing.position(from, to));
}

uint32_t Workspace::landing(uint32_t round) const {
  return direct_landing_.value_or(bay(round) + source_words_);
}

CopyList Workspace::copies_in(uint32_t round) const {
  CopyList copies;
  for (uint32_t peer = 0; peer < plan_.size() && stages_source_; ++peer) {
    if (peer == plan_.rank() || !blocks_.sends_to(peer)) continue;
    copies.add(bytes_of(outgoing(round, peer)), source_slice(round, peer));
    if (blocks_.sends_one_block()) break;
  }
  return copies;
}

CopyList Workspace::copies_out(uint32_t round) const {
  CopyList copies;
  for (uint32_t peer = 0; peer < plan_.size() && !direct_landing_; ++peer) {
    if (peer == plan_.rank()) continue;
    copies.add(destination_slice(round, peer), bytes_of(incoming(round, peer)));
  }
  return copies;
}

void Workspace::sync_to_card(uint32_t round) const {
  for (uint32_t peer = 0; peer < plan_.size(); ++peer) {
    const auto [word, bytes] = outgoing(round, peer);
    if (peer == plan_.rank() || bytes == 0) continue;
    card_.device().sync_to_card(size_t{word} * card_.word_bytes(), bytes);
    if (blocks_.sends_one_block()) break;
  }
}

void Workspace::sync_from_card(uint32_t round) const {
  for (uint32_t peer = 0; peer < plan_.size(); ++peer) {
    const auto [word, bytes] = incoming(round, peer);
    if (peer == plan_.rank() || bytes == 0) continue;
    card_.device().sync_from_card(size_t{word} * card_.word_bytes(), bytes);
  }
}

uint32_t Workspace::write_program(std::span<const hls::ExchangeStep> steps) const {
  static_assert(sizeof(hls::ExchangeStep) == hls::exchange_step::kBytes);
  std::ranges::copy(std::as_bytes(steps), bytes_of({start_, steps.size_bytes()}).begin());
  card_.device().sync_to_card(size_t{start_} * card_.word_bytes(), steps.size_bytes());
  return start_;
}

}  // namespace tutti::card
