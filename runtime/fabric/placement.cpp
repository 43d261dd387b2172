#include "runtime/fabric/placement.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

namespace tutti::fabric {
namespace {

using enum CollectiveKind;

constexpr size_t kCacheLine = 64;

// Returns the stretch of memory that holds all blocks, and lists them within it.
std::span<std::byte> list_blocks(const host::Operand& operand, const steps::Problem& problem,
                                 std::vector<steps::Block>& blocks) {
  uintptr_t lowest = std::numeric_limits<uintptr_t>::max();
  uintptr_t highest = 0;
  for (uint32_t member = 0; member < problem.ranks; ++member) {
    if (operand.size(member) == 0) continue;
    const auto start = std::bit_cast<uintptr_t>(operand.data(member));
    lowest = std::min(lowest, start);
    highest = std::max(highest, start + operand.size(member));
  }
  blocks.reserve(problem.ranks);
  // An empty block may be said to lie anywhere, but a list may join it to its neighbours.
  size_t end = 0;
  for (uint32_t member = 0; member < problem.ranks; ++member) {
    const size_t count = operand.size(member) / problem.element_bytes;
    const size_t offset = std::bit_cast<uintptr_t>(operand.data(member)) - lowest;
    blocks.push_back({count == 0 ? end : offset / problem.element_bytes, count});
    end = blocks.back().offset + count;
  }
  if (highest == 0) return {};
  return {std::bit_cast<std::byte*>(lowest), highest - lowest};
}

std::span<std::byte> extent(const host::Operand& operand, bool has_blocks, steps::Problem& problem,
                            std::vector<steps::Block>& blocks) {
  if (has_blocks && problem.irregular) return list_blocks(operand, problem, blocks);
  if (has_blocks) return {operand.start, operand.bytes * problem.ranks};
  problem.count = operand.size() / problem.element_bytes;
  return {operand.data(), operand.size()};
}

}  // namespace

Placement place(const host::Collective& plain, uint32_t rank, uint32_t members) {
  const CollectiveKind kind = plain.kind;
  const bool is_root = rank == plain.root;
  const bool gives = host::gives(kind, is_root);
  const bool gets = host::gets(kind, is_root);
  const size_t element_bytes = is_reduction(kind) ? plain.fold.element_bytes : 1;
  Placement placement = {
      {.kind = kind,
       .ranks = members,
       .rank = rank,
       .root = plain.root,
       .count = plain.bytes / element_bytes,
       .element_bytes = element_bytes,
       .grain = std::max<size_t>(1, kCacheLine / element_bytes),
       .commutes = plain.fold.commutes,
       .in_place = plain.in_place && gives && gets && kind != kBroadcast,
       .irregular = plain.irregular ||
                    (gives && host::gives_blocks(kind) && lies_apart(plain.source)) ||
                    (gets && host::gets_blocks(kind) && lies_apart(plain.destination))},
      {.element_bytes = element_bytes}};
  auto& [problem, operands] = placement;

  std::span<std::byte> source;
  if (gives)
    source = extent(plain.source, host::gives_blocks(kind), problem, problem.source_blocks);
  operands.source = source;
  if (gets) {
    operands.destination =
        extent(plain.destination, host::gets_blocks(kind), problem, problem.destination_blocks);
  }
  if (problem.in_place && kind == kReduceScatter) operands.destination = source;
  if (is_reduction(kind)) {
    operands.fold = [&fold = plain.fold](std::span<const std::byte> left,
                                         std::span<const std::byte> right,
                                         std::span<std::byte> result) {
      fold(left.data(), right.data(), result.data(), result.size());
    };
  }
  return placement;
}

}  // namespace tutti::fabric
