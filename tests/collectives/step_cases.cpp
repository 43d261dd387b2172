#include "tests/collectives/step_cases.hpp"

#include <algorithm>
#include <set>

namespace tutti::test {
namespace {

using enum CollectiveKind;
using steps::Block;
using steps::Problem;

bool is_rooted(CollectiveKind kind) {
  return kind == kBroadcast || kind == kReduce || kind == kGather || kind == kScatter;
}

size_t pair_count(const Problem& shared, uint32_t from, uint32_t to) {
  if (shared.kind == kAllgather) to = 0;
  if (shared.kind == kReduceScatter) from = 0;
  if (shared.kind == kAlltoall && shared.in_place && from > to) std::swap(from, to);
  return ((from * 131 + to * 31 + shared.ranks) * 2654435761U >> 16U) % (2 * shared.count + 1);
}

template <class Count>
std::vector<Block> lay_out(uint32_t ranks, bool scattered, const Count& count_for) {
  std::vector<Block> blocks(ranks);
  size_t offset = 0;
  for (uint32_t index = 0; index < ranks; ++index) {
    const uint32_t peer = scattered ? ranks - 1 - index : index;
    blocks[peer] = {offset, count_for(peer)};
    offset += blocks[peer].count + (scattered ? peer % 2 : 0);
  }
  return blocks;
}

void make_irregular(const Problem& shared, Problem& own) {
  const bool scattered = own.rank % 2 == 1 && own.kind != kReduceScatter;
  const bool knows_all = !is_rooted(own.kind) || own.rank == own.root;
  const bool scatters = own.kind == kScatter || own.kind == kReduceScatter;
  own.count =
      scatters ? pair_count(shared, own.root, own.rank) : pair_count(shared, own.rank, own.root);
  if (knows_all && (scatters || own.kind == kAlltoall)) {
    own.source_blocks = lay_out(own.ranks, scattered,
                                [&](uint32_t to) { return pair_count(shared, own.rank, to); });
  }
  if (knows_all && !scatters) {
    own.destination_blocks = lay_out(
        own.ranks, scattered, [&](uint32_t from) { return pair_count(shared, from, own.rank); });
  }
}

}  // namespace

std::vector<Problem> problems_of(const Problem& shared) {
  std::vector<Problem> problems(shared.ranks, shared);
  for (uint32_t rank = 0; rank < shared.ranks; ++rank) {
    problems[rank].rank = rank;
    if (is_rooted(shared.kind) && rank != shared.root) problems[rank].in_place = false;
    if (shared.irregular) make_irregular(shared, problems[rank]);
  }
  return problems;
}

std::vector<steps::StepList> lists_of(const steps::Algorithm& algorithm,
                                      const std::vector<Problem>& problems) {
  std::vector<steps::StepList> lists;
  for (const Problem& problem : problems) lists.push_back(algorithm.steps(problem));
  return lists;
}

std::vector<Problem> variations(CollectiveKind kind, uint32_t ranks) {
  std::vector<Problem> calls = {{.kind = kind, .ranks = ranks}};
  if (kind == kBarrier) return calls;
  const bool has_blocks = is_exchange(kind) || kind == kReduceScatter;
  // A copy of every call so far, changed.
  const auto vary = [&](const auto& change) {
    for (size_t index = 0, before = calls.size(); index < before; ++index) {
      calls.push_back(calls[index]);
      change(calls.back());
    }
  };

  // Fewer elements than ranks; and more, so large that they go in lanes and segments.
  calls[0].count = has_blocks ? 1 : (ranks + 2) / 3;
  vary([&](Problem& call) {
    call.count = has_blocks ? 3 : 2 * ranks + 5;
    call.grain = 2;
    call.element_bytes = size_t{48} * 1024;
  });
  if (kind != kBroadcast) vary([](Problem& call) { call.in_place = true; });
  if (is_reduction(kind)) vary([](Problem& call) { call.commutes = false; });
  if (has_blocks) vary([](Problem& call) { call.irregular = true; });
  calls.push_back({.kind = kind, .ranks = ranks, .count = 0});
  if (!is_rooted(kind)) return calls;

  std::vector<Problem> rooted;
  for (const uint32_t root : std::set{0U, 2 % ranks, ranks / 2, ranks - 1}) {
    for (Problem& call : calls) call.root = root;
    rooted.insert(rooted.end(), calls.begin(), calls.end());
  }
  return rooted;
}

std::string describe(const Problem& shared) {
  return "kind " + std::to_string(static_cast<int>(shared.kind)) + ", " +
         std::to_string(shared.ranks) + " ranks, root " + std::to_string(shared.root) + ", count " +
         std::to_string(shared.count) + (shared.in_place ? ", in place" : "") +
         (shared.irregular ? ", irregular" : "") + (shared.commutes ? "" : ", in order");
}

}  // namespace tutti::test
