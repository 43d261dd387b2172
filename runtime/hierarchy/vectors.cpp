// Barrier, broadcast, reduce and allreduce: in to the leader, across the hosts, and out again.
#include "runtime/hierarchy/algorithms.hpp"
#include "runtime/hierarchy/calls.hpp"
#include "runtime/host/slices.hpp"

namespace tutti::hierarchy {
namespace {

using enum CollectiveKind;

// Up to here, giving a message to every member of a host is cheaper than a v form.
constexpr size_t kShortBytes = 1024;

host::Task each_slice(const Site& site, const host::Collective& whole, VectorAlgorithm* algorithm) {
  host::Slices slices(whole, site.rank, site.members(), kSliceBytes);
  for (size_t index = 0; index < slices.count(); ++index) {
    co_await algorithm(site, slices.begin(index));
    slices.end();
  }
}

}  // namespace

host::Task in_slices(const Site& site, const host::Collective& whole, VectorAlgorithm* algorithm) {
  if (whole.bytes <= kSliceBytes && whole.source.is_plain() && whole.destination.is_plain()) {
    return algorithm(site, whole);
  }
  return each_slice(site, whole, algorithm);
}

host::Task hand_over(const Site& site, uint32_t from, uint32_t to, std::byte* data, size_t bytes) {
  if (from == to || bytes == 0) co_return;
  const bool is_bystander = site.inner_rank != from && site.inner_rank != to;
  if (bytes <= kShortBytes || site.locals() == 2) {
    Scratch ignored;
    const auto call = broadcast_call(is_bystander ? ignored.room(bytes) : data, bytes, from);
    co_await site.inner.run(call);
    co_return;
  }
  std::vector<host::Block> list(site.locals());
  list[to].bytes = bytes;
  for (uint32_t later = to + 1; later < list.size(); ++later) {
    list[later].offset = static_cast<std::ptrdiff_t>(bytes);
  }
  const auto own = site.inner_rank == to ? host::Operand::single(data, bytes) : host::Operand{};
  const auto call = blocks_call(kScatter, site.inner_rank, own, {data, list, true}, from);
  co_await site.inner.run(call);
}

host::Task barrier(const Site& site) {
  const host::Collective meet;
  co_await site.inner.run(meet);
  if (site.leads()) co_await site.outer->run(meet);
  // An empty broadcast would hold nobody.
  std::byte token{};
  const auto release = broadcast_call(&token, 1, site.inner_leader);
  co_await site.inner.run(release);
}

host::Task broadcast(const Site& site, const host::Collective& slice) {
  std::byte* const data = slice.destination.data();
  const uint32_t first =
      site.is_local(slice.root) ? site.inner_ranks[slice.root] : site.inner_leader;
  const auto within = broadcast_call(data, slice.bytes, first);
  const auto across = broadcast_call(data, slice.bytes, site.layout.host_of[slice.root]);
  // The network is slower, so it starts as soon as the leader has the data.
  if (first != site.inner_leader) co_await site.inner.run(within);
  if (site.leads()) co_await site.outer->run(across);
  if (first == site.inner_leader) co_await site.inner.run(within);
}

host::Task reduce(const Site& site, const host::Collective& slice) {
  const size_t bytes = slice.bytes;
  const bool is_root = site.rank == slice.root;
  const bool has_root = site.is_local(slice.root);
  Scratch scratch;
  std::byte* sum = is_root ? slice.destination.data() : nullptr;
  if (site.leads() && !is_root) sum = scratch.room(bytes);

  const auto within = fold_call(kReduce, slice.fold, slice.source.data(),
                                site.leads() ? sum : nullptr, bytes, site.inner_leader);
  co_await site.inner.run(within);
  if (site.leads()) {
    const auto across = fold_call(kReduce, slice.fold, sum, has_root ? sum : nullptr, bytes,
                                  site.layout.host_of[slice.root]);
    co_await site.outer->run(across);
  }
  if (has_root)
    co_await hand_over(site, site.inner_leader, site.inner_ranks[slice.root], sum, bytes);
}

host::Task allreduce(const Site& site, const host::Collective& slice) {
  std::byte* const sum = slice.destination.data();
  const auto within = fold_call(kReduce, slice.fold, slice.source.data(),
                                site.leads() ? sum : nullptr, slice.bytes, site.inner_leader);
  co_await site.inner.run(within);
  if (site.leads()) {
    const auto across = fold_call(kAllreduce, slice.fold, sum, sum, slice.bytes);
    co_await site.outer->run(across);
  }
  const auto out = broadcast_call(sum, slice.bytes, site.inner_leader);
  co_await site.inner.run(out);
}

}  // namespace tutti::hierarchy
