// The calls that the algorithms make on their teams, and memory for them.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "runtime/host/collective.hpp"

namespace tutti::hierarchy {

// Lasts for one collective, so that an idle group holds no memory.
class Scratch {
 public:
  // What it held is lost if it has to grow.
  std::byte* room(size_t bytes) {
    if (bytes > bytes_) {
      data_.reset();
      data_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
      bytes_ = bytes;
    }
    return data_.get();
  }

 private:
  std::unique_ptr<std::byte[]> data_;
  size_t bytes_ = 0;
};

inline host::Collective broadcast_call(void* data, size_t bytes, uint32_t root) {
  const host::Operand buffer = host::Operand::single(data, bytes);
  return {.kind = CollectiveKind::kBroadcast,
          .root = root,
          .bytes = bytes,
          .source = buffer,
          .destination = buffer};
}

// `to` is null on a member that gets nothing.
inline host::Collective fold_call(CollectiveKind kind, const host::Folder& fold, const void* from,
                                  void* to, size_t bytes, uint32_t root = 0) {
  return {.kind = kind,
          .root = root,
          .bytes = bytes,
          .in_place = from == to,
          .source = host::Operand::single(from, bytes),
          .destination = to != nullptr ? host::Operand::single(to, bytes) : host::Operand{},
          .fold = fold};
}

// Blocks that lie end to end.
struct Blocks {
  host::Operand operand() const {
    if (irregular) return host::Operand::listed(start, list.data());
    return host::Operand::end_to_end(host::displaced(start, list[0].offset), list[0].bytes);
  }

  std::byte* start;
  std::span<const host::Block> list;
  bool irregular;
};

// For a list that every member of the team knows.
inline Blocks known_blocks(std::byte* start, std::span<const host::Block> list) {
  const auto differs = [&](const host::Block& block) { return block.bytes != list[0].bytes; };
  return {start, list, std::ranges::any_of(list, differs)};
}

// An allgather, gather, scatter or reduce-scatter, for the team's member `rank`. `own` is its
// single block, and `blocks` matters only where the call has a block for each member.
inline host::Collective blocks_call(CollectiveKind kind, uint32_t rank, const host::Operand& own,
                                    const Blocks& blocks, uint32_t root = 0) {
  using enum CollectiveKind;
  const bool has_blocks = rank == root || kind == kAllgather || kind == kReduceScatter;
  const host::Operand all = has_blocks ? blocks.operand() : host::Operand{};
  return {.kind = kind,
          .root = root,
          .bytes = blocks.irregular ? 0 : own.bytes,
          .irregular = blocks.irregular,
          .in_place = has_blocks && own.data() == all.data(kind == kReduceScatter ? 0 : rank),
          .source = host::gives_blocks(kind) ? all : own,
          .destination = host::gives_blocks(kind) ? own : all};
}

}  // namespace tutti::hierarchy
