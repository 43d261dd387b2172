// Scan and exscan. Where hosts are interleaved, a host's sum is of no use to anyone, so the members
// exchange their vectors and fold them themselves.
#include "runtime/hierarchy/algorithms.hpp"
#include "runtime/hierarchy/calls.hpp"

namespace tutti::hierarchy {
namespace {

using enum CollectiveKind;

// Of all the members' vectors together: up to here, one allgather beats two all-to-alls.
constexpr size_t kGatheredBytes = size_t{32} << 10;

// A scan within the host, behind an exscan of the hosts' sums.
host::Task by_host_sums(const Site& site, const host::Collective& slice) {
  const size_t bytes = slice.bytes;
  std::byte* const result = slice.destination.data();
  Scratch scratch;
  std::byte* const earlier = site.leads() || site.host > 0 ? scratch.room(bytes) : nullptr;

  const auto sum = fold_call(kReduce, slice.fold, slice.source.data(),
                             site.leads() ? earlier : nullptr, bytes, site.inner_leader);
  co_await site.inner.run(sum);
  co_await site.inner.run(slice);
  if (site.leads()) {
    const auto across = fold_call(kExscan, slice.fold, earlier, earlier, bytes);
    co_await site.outer->run(across);
  }
  if (site.host == 0) co_return;
  const auto out = broadcast_call(earlier, bytes, site.inner_leader);
  co_await site.inner.run(out);
  if (slice.kind == kExscan && site.inner_rank == 0) {
    std::memcpy(result, earlier, bytes);
  } else {
    slice.fold(earlier, result, result, bytes);
  }
}

// Turns `count` vectors, `stride` apart, into their running sums.
void accumulate(const host::Folder& fold, std::byte* vectors, uint32_t count, size_t stride,
                size_t bytes) {
  for (size_t index = 1; index < count; ++index) {
    std::byte* const vector = vectors + index * stride;
    fold(vector - stride, vector, vector, bytes);
  }
}

host::Task by_allgather(const Site& site, const host::Collective& slice) {
  const size_t bytes = slice.bytes;
  Scratch scratch;
  std::byte* const vectors = scratch.room(bytes * site.members());
  const host::Collective gather = {.kind = kAllgather,
                                   .bytes = bytes,
                                   .source = slice.source,
                                   .destination = host::Operand::end_to_end(vectors, bytes)};
  co_await move_blocks(site, gather);
  const uint32_t count = site.rank + (slice.kind == kScan ? 1 : 0);
  if (count == 0) co_return;
  accumulate(slice.fold, vectors, count, bytes, bytes);
  std::memcpy(slice.destination.data(), vectors + (count - 1) * bytes, bytes);
}

// Member r scans part r of every vector, so that traffic and work do not grow with the members.
host::Task by_transposing(const Site& site, const host::Collective& slice) {
  const size_t bytes = slice.bytes;
  const size_t element = slice.fold.element_bytes;
  const size_t part = ((bytes / element - 1) / site.members() + 1) * element;
  const size_t padded = part * site.members();
  // An exscan sends each sum to the next member, so the parts have a spare one before them.
  Scratch scratch;
  std::byte* const parts = scratch.room(part + padded) + part;
  std::memset(parts - part, 0, part);
  std::memcpy(parts, slice.source.data(), bytes);
  std::memset(parts + bytes, 0, padded - bytes);

  host::Collective transpose = {.kind = kAlltoall, .bytes = part, .in_place = true};
  transpose.source = transpose.destination = host::Operand::end_to_end(parts, part);
  co_await alltoall(site, transpose);
  if (const size_t start = part * site.rank; start < bytes) {
    accumulate(slice.fold, parts, site.members(), part, std::min(part, bytes - start));
  }
  std::byte* const sums = slice.kind == kScan ? parts : parts - part;
  transpose.source = transpose.destination = host::Operand::end_to_end(sums, part);
  co_await alltoall(site, transpose);
  if (slice.kind == kScan || site.rank > 0) std::memcpy(slice.destination.data(), sums, bytes);
}

}  // namespace

host::Task scan(const Site& site, const host::Collective& slice) {
  if (site.is_in_order) return by_host_sums(site, slice);
  if (slice.bytes * site.members() <= kGatheredBytes) return by_allgather(site, slice);
  return by_transposing(site, slice);
}

}  // namespace tutti::hierarchy
