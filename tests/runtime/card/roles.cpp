#include "tests/runtime/card/roles.hpp"

#include <algorithm>
#include <cstring>

#include "tests/support/reference_fold.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;
using Bytes = std::vector<std::byte>;

// Positive, so that the error of any order of summing is small beside the sum.
template <class T>
void fill_with_numbers(Bytes& bytes, bool whole, Random& random) {
  for (size_t offset = 0; offset < bytes.size(); offset += sizeof(T)) {
    const T value = static_cast<T>(1 + random.below(60'000)) / static_cast<T>(whole ? 1 : 977);
    std::memcpy(&bytes[offset], &value, sizeof(T));
  }
}

// Any sum of up to 128 of them is exact in 16 bits.
template <class T>
void fill_with_small_numbers(Bytes& bytes, Random& random) {
  for (size_t offset = 0; offset < bytes.size(); offset += sizeof(T)) {
    const T value(1.0 + random.below(2));
    std::memcpy(&bytes[offset], &value, sizeof(T));
  }
}

Bytes make_input(const card::Collective& collective, size_t size, bool rounds, Random& random) {
  Bytes bytes = random.bytes(size);
  if (is_reduction(collective.kind) && collective.operation == hls::Operation::kSum) {
    if (collective.type == hls::ElementType::kF16) fill_with_small_numbers<Half>(bytes, random);
    if (collective.type == hls::ElementType::kBF16) {
      fill_with_small_numbers<Bfloat16>(bytes, random);
    }
  }
  if (!is_float_sum(collective)) return bytes;
  if (collective.type == hls::ElementType::kF32) {
    fill_with_numbers<float>(bytes, !rounds, random);
  } else {
    fill_with_numbers<double>(bytes, !rounds, random);
  }
  return bytes;
}

size_t block_size(const card::Collective& collective, size_t unit, Random& random) {
  if (!collective.irregular) return collective.bytes;
  return random.one_in(4) ? 0 : random.below(2 * collective.bytes / unit + 1) * unit;
}

struct Layout {
  std::vector<card::Block> blocks;
  size_t bytes = 0;
};

// Scattered blocks lie in any order, with gaps, and sometimes all on 64-byte boundaries.
Layout lay_out(const std::vector<size_t>& sizes, bool scattered, Random& random) {
  const auto count = static_cast<uint32_t>(sizes.size());
  const std::vector<uint32_t> order = random.subset(count, count);
  const size_t alignment = scattered && random.one_in(2) ? 64 : 1;
  Layout layout{std::vector<card::Block>(count)};
  for (uint32_t index = 0; index < count; ++index) {
    const uint32_t rank = scattered ? order[index] : index;
    if (scattered)
      layout.bytes = (layout.bytes + random.below(9) + alignment - 1) / alignment * alignment;
    layout.blocks[rank] = {static_cast<std::ptrdiff_t>(layout.bytes), sizes[rank]};
    layout.bytes += sizes[rank];
  }
  return layout;
}

std::vector<Role> cast_vectors(const card::Collective& collective, uint32_t members, bool rounds,
                               Random& random) {
  const CollectiveKind kind = collective.kind;
  std::vector<size_t> sizes(kind == kReduceScatter ? members : 1);
  for (size_t& size : sizes) size = block_size(collective, 8, random);
  const Layout layout = lay_out(sizes, false, random);

  std::vector<Role> roles(members);
  std::vector<Bytes> prefixes;
  for (Role& role : roles) {
    role.source = make_input(collective, layout.bytes, rounds, random);
    prefixes.push_back(prefixes.empty() ? role.source : prefixes.back());
    if (prefixes.size() == 1 || !is_reduction(kind)) continue;
    reference_fold(collective.type, collective.operation, prefixes.back().data(),
                   role.source.data(), layout.bytes);
  }
  for (uint32_t rank = 0; rank < members; ++rank) {
    Role& role = roles[rank];
    const card::Block block = layout.blocks[kind == kReduceScatter ? rank : 0];
    role.collective = collective;
    role.collective.bytes = block.bytes;
    if (collective.irregular) role.collective.source_blocks = layout.blocks;
    role.in_place = !is_reduction(kind) || random.one_in(2);
    role.before = role.in_place ? role.source : random.bytes(block.bytes);
    role.after = role.before;
    if ((kind == kReduce && rank != collective.root) || (kind == kExscan && rank == 0)) continue;
    const Bytes& result = kind == kBroadcast ? roles[collective.root].source
                          : kind == kScan    ? prefixes[rank]
                          : kind == kExscan  ? prefixes[rank - 1]
                                             : prefixes.back();
    std::copy_n(result.begin() + block.offset, block.bytes, role.after.begin());
  }
  return roles;
}

// One member's buffers, with a block for every peer: where it has only one, they are all that one.
struct Sides {
  Layout source;
  Layout destination;
};

Sides lay_out_member(const std::vector<std::vector<size_t>>& sizes, uint32_t rank, Role& role,
                     Random& random) {
  card::Collective& call = role.collective;
  const size_t members = sizes.size();
  const bool is_root = rank == call.root;
  std::vector<size_t> incoming;
  incoming.reserve(members);
  for (const std::vector<size_t>& row : sizes) incoming.push_back(row[rank]);
  const auto single = [&](size_t bytes) {
    call.bytes = bytes;
    return Layout{std::vector(members, card::Block{0, bytes}), bytes};
  };
  const bool gathers = call.kind == kAllgather || call.kind == kGather;
  Sides sides{
      gathers ? single(sizes[rank][call.root]) : lay_out(sizes[rank], call.irregular, random),
      call.kind == kScatter ? single(incoming[call.root])
                            : lay_out(incoming, call.irregular, random)};
  if (role.in_place && call.kind == kAlltoall) sides.source = sides.destination;
  if (call.irregular && !gathers && (call.kind != kScatter || is_root)) {
    call.source_blocks = sides.source.blocks;
  }
  if (call.irregular && call.kind != kScatter && (call.kind != kGather || is_root)) {
    call.destination_blocks = sides.destination.blocks;
  }
  if (role.in_place && gathers) role.source_offset = sides.destination.blocks[rank].offset;
  if (role.in_place && call.kind == kScatter) {
    role.destination_offset = sides.source.blocks[rank].offset;
  }
  role.source = random.bytes(sides.source.bytes);
  role.before = role.in_place && !gathers ? role.source : random.bytes(sides.destination.bytes);
  if (role.in_place && gathers)
    std::ranges::copy(role.source,
                      role.before.begin() + static_cast<std::ptrdiff_t>(role.source_offset));
  role.after = role.before;
  return sides;
}

std::vector<Role> cast_exchange(const card::Collective& collective, uint32_t members,
                                Random& random) {
  const CollectiveKind kind = collective.kind;
  const bool symmetric = random.one_in(3);
  const auto goes = [&](uint32_t from, uint32_t to) {
    return (kind != kGather || to == collective.root) &&
           (kind != kScatter || from == collective.root);
  };
  std::vector sizes(members, std::vector<size_t>(members));
  for (uint32_t from = 0; from < members; ++from) {
    const size_t own = block_size(collective, 1, random);
    for (uint32_t to = 0; to < members; ++to) {
      if (!goes(from, to)) continue;
      const bool mirrored = kind == kAlltoall && symmetric && to < from;
      sizes[from][to] = kind == kAllgather ? own
                        : mirrored         ? sizes[to][from]
                                           : block_size(collective, 1, random);
    }
  }

  std::vector<Role> roles(members);
  std::vector<Sides> sides;
  for (uint32_t rank = 0; rank < members; ++rank) {
    roles[rank].collective = collective;
    roles[rank].in_place = kind == kAlltoall ? symmetric : goes(rank, rank) && random.one_in(2);
    sides.push_back(lay_out_member(sizes, rank, roles[rank], random));
  }
  for (uint32_t from = 0; from < members; ++from) {
    for (uint32_t to = 0; to < members; ++to) {
      const auto place = sides[to].destination.blocks[from].offset +
                         static_cast<std::ptrdiff_t>(roles[to].destination_offset);
      std::copy_n(roles[from].source.begin() + sides[from].source.blocks[to].offset,
                  sizes[from][to], roles[to].after.begin() + place);
    }
  }
  return roles;
}

}  // namespace

bool is_float_sum(const card::Collective& collective) {
  return is_reduction(collective.kind) && collective.operation == hls::Operation::kSum &&
         (collective.type == hls::ElementType::kF32 || collective.type == hls::ElementType::kF64);
}

std::vector<Role> cast_roles(const card::Collective& collective, uint32_t members, bool rounds,
                             Random& random) {
  return is_exchange(collective.kind) ? cast_exchange(collective, members, random)
                                      : cast_vectors(collective, members, rounds, random);
}

}  // namespace tutti::test
