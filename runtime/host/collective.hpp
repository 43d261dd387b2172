// One member's part in a collective, as every path takes it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/collective_kind.hpp"
#include "runtime/fold/folder.hpp"
#include "runtime/host/operand.hpp"

namespace tutti::host {

// Whether a member's source, and its destination, mean anything.
constexpr bool gives(CollectiveKind kind, bool is_root) {
  return is_root || (kind != CollectiveKind::kScatter && kind != CollectiveKind::kBroadcast);
}
constexpr bool gets(CollectiveKind kind, bool is_root) {
  return is_root || (kind != CollectiveKind::kGather && kind != CollectiveKind::kReduce);
}

// Whether a source, and a destination, have a block for each member.
constexpr bool gives_blocks(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == kAlltoall || kind == kScatter || kind == kReduceScatter;
}
constexpr bool gets_blocks(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == kAlltoall || kind == kAllgather || kind == kGather;
}

// An operand that means nothing is empty. An exscan's rank 0 has a destination of the vector's size
// that is never touched. A broadcast's operands are both its buffer, on every member. A
// reduce-scatter's source blocks lie end to end.
struct Collective {
  // These four, and the operation, are equal on every member.
  CollectiveKind kind = CollectiveKind::kBarrier;
  uint32_t root = 0;
  // Of the vector, or of each block. 0 for a v form.
  size_t bytes = 0;
  // A v form: an operand that has a block for each member lists them.
  bool irregular = false;

  // The operands overlap, and each still says where its data lies. They are the same; or one is the
  // member's own block of the other; or a reduce-scatter's result starts where its source does.
  // Members may differ in this, except in an all-to-all.
  bool in_place = false;
  Operand source = {};
  Operand destination = {};
  Folder fold = {};
};

// The longest block that this member knows of. It is the same on all members, except in the v forms
// of all-to-all, gather and scatter.
size_t longest_block(const Collective& collective, uint32_t rank, uint32_t members);

}  // namespace tutti::host
