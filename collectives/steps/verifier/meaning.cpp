#include "collectives/steps/verifier/meaning.hpp"

#include <algorithm>

namespace tutti::steps {
namespace {

using enum CollectiveKind;

Block block_in(const Problem& problem, const std::vector<Block>& blocks, uint32_t peer) {
  return problem.irregular ? blocks.at(peer) : Block{peer * problem.count, problem.count};
}

bool input_is_in_destination(const Problem& problem) {
  return problem.kind == kBroadcast || (problem.in_place && problem.kind != kScatter);
}

// The part of a rank's input that goes into `receiver`'s result. Inputs are known by their index in
// the buffer that holds them.
Block given(const Problem& giver, uint32_t receiver) {
  switch (giver.kind) {
    case kAlltoall:
      return block_in(giver, giver.in_place ? giver.destination_blocks : giver.source_blocks,
                      receiver);
    case kScatter:
    case kReduceScatter: return block_in(giver, giver.source_blocks, receiver);
    case kAllgather:
    case kGather:
      if (giver.in_place) return block_in(giver, giver.destination_blocks, giver.rank);
      return {0, giver.count};
    default: return {0, giver.count};
  }
}

bool contributes(const Problem& call, uint32_t giver, uint32_t receiver) {
  switch (call.kind) {
    case kBarrier: return false;
    case kBroadcast:
    case kScatter: return giver == call.root;
    case kReduce:
    case kGather: return receiver == call.root;
    case kScan: return giver <= receiver;
    case kExscan: return giver < receiver;
    default: return true;
  }
}

template <class Element>
std::span<Element> grown_to_hold(std::vector<Element>& buffer, Block block) {
  if (block.count == 0) return {};
  buffer.resize(std::max(buffer.size(), block.offset + block.count));
  return std::span(buffer).subspan(block.offset, block.count);
}

void place_input(const Problem& own, Block block, Meaning& meaning) {
  const bool shared = input_is_in_destination(own);
  size_t index = block.offset;
  for (Symbol& element : grown_to_hold(shared ? meaning.destination : meaning.source, block)) {
    element = Symbol::input(own.rank, index++);
  }
  // The rest of a reduce-scatter's vector is the algorithm's to use.
  if (shared && own.kind == kReduceScatter) {
    std::ranges::fill(grown_to_hold(meaning.wanted, block), Wanted{Wanted::Kind::kAnything});
  }
}

void want(Block place, Block from, const RankSet& ranks, Meaning& meaning) {
  if (place.count != from.count) throw Fault("the ranks disagree on a size");
  size_t index = from.offset;
  for (Wanted& element : grown_to_hold(meaning.wanted, place)) {
    element = {Wanted::Kind::kResult, ranks, index++};
  }
}

}  // namespace

Meaning meaning_for(std::span<const Problem> problems, uint32_t rank) {
  const Problem& own = problems[rank];
  Meaning meaning;
  const bool divided = own.kind == kAlltoall || own.kind == kScatter || own.kind == kReduceScatter;
  if (own.kind != kBarrier &&
      (rank == own.root || (own.kind != kBroadcast && own.kind != kScatter))) {
    for (uint32_t receiver = 0; receiver < (divided ? own.ranks : 1); ++receiver) {
      place_input(own, given(own, receiver), meaning);
    }
  }

  RankSet folded;
  for (uint32_t giver = 0; giver < own.ranks; ++giver) {
    if (!contributes(own, giver, rank)) continue;
    if (is_reduction(own.kind)) {
      folded.set(giver);
    } else if (own.kind != kScatter || !own.in_place) {
      const bool single = own.kind == kBroadcast || own.kind == kScatter;
      want(single ? Block{0, own.count} : block_in(own, own.destination_blocks, giver),
           given(problems[giver], rank), RankSet().set(giver), meaning);
    }
  }
  if (folded.any()) want({0, own.count}, given(own, rank), folded, meaning);

  const size_t size = std::max(meaning.destination.size(), meaning.wanted.size());
  meaning.destination.resize(size);
  meaning.wanted.resize(size);
  return meaning;
}

}  // namespace tutti::steps
