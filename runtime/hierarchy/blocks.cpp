// Allgather, gather, scatter and reduce-scatter. Among the leaders each is the same collective on
// the hosts' blocks, and is regular if those are of one size.
#include "runtime/hierarchy/algorithms.hpp"
#include "runtime/hierarchy/bundle.hpp"
#include "runtime/host/slices.hpp"

namespace tutti::hierarchy {
namespace {

using enum CollectiveKind;

class BlockMover {
 public:
  BlockMover(const Site& site, const host::Collective& whole)
      : site_(site), whole_(whole), is_root_(site.rank == whole.root), bundle_(site) {}

  host::Task run() {
    std::vector<uint64_t> sizes(site_.members(), whole_.bytes);
    if (whole_.irregular) co_await learn(sizes);
    const size_t most = fitting_stretch(sizes, whole_.fold.element_bytes);
    const uint64_t longest = std::ranges::max(sizes);
    host::Slices slices(whole_, site_.rank, site_.members(), most);
    for (size_t index = 0; index * most < longest; ++index) {
      bundle_.arrange(sizes, {index * most, most});
      co_await move(slices.begin(index));
      slices.end();
    }
  }

 private:
  // In a gather or a scatter only the senders know the sizes, so they tell everyone.
  host::Task learn(std::vector<uint64_t>& sizes) {
    if (whole_.kind == kGather) {
      const uint64_t own = whole_.source.size();
      const host::Collective tell = {
          .kind = kAllgather,
          .bytes = sizeof own,
          .source = host::Operand::single(&own, sizeof own),
          .destination = host::Operand::end_to_end(sizes.data(), sizeof own)};
      co_await move_blocks(site_, tell);
      if (is_root_) shorten(whole_.destination, sizes, shortened_);
      co_return;
    }
    if (is_root_ || whole_.kind != kScatter) {
      const host::Operand& all = whole_.kind == kAllgather ? whole_.destination : whole_.source;
      for (uint32_t member = 0; member < sizes.size(); ++member) sizes[member] = all.size(member);
    }
    if (whole_.kind == kScatter) {
      const auto tell = broadcast_call(sizes.data(), sizes.size() * sizeof sizes[0], whole_.root);
      co_await broadcast(site_, tell);
      shorten(whole_.destination, {&sizes[site_.rank], 1}, shortened_);
    }
  }

  host::Task move(const host::Collective& slice) {
    switch (slice.kind) {
      case kAllgather: return allgather(slice);
      case kGather: return gather(slice);
      case kScatter: return scatter(slice);
      default: return reduce_scatter(slice);
    }
  }

  host::Task allgather(const host::Collective& slice) {
    std::byte* const bundle = bundle_.room_for(slice.destination, scratch_);
    const auto in = within(kGather, slice.source.data(), bundle);
    co_await site_.inner.run(in);
    if (site_.leads()) {
      const auto exchange = across(kAllgather, bundle);
      co_await site_.outer->run(exchange);
    }
    const auto out = broadcast_call(bundle, bundle_.bytes(), site_.inner_leader);
    co_await site_.inner.run(out);
    bundle_.untie(bundle, slice.destination);
  }

  host::Task gather(const host::Collective& slice) {
    std::byte* const bundle =
        is_root_ ? bundle_.room_for(slice.destination, scratch_) : leaders_room();
    const auto in = within(kGather, slice.source.data(), bundle);
    co_await site_.inner.run(in);
    if (site_.leads()) {
      const auto exchange = across(kGather, bundle);
      co_await site_.outer->run(exchange);
    }
    if (!site_.is_local(slice.root)) co_return;
    const uint32_t root = site_.inner_ranks[slice.root];
    co_await hand_over(site_, site_.inner_leader, root, bundle, bundle_.bytes());
    if (is_root_) bundle_.untie(bundle, slice.destination);
  }

  host::Task scatter(const host::Collective& slice) {
    std::byte* const bundle = is_root_ ? bundle_.tie(slice.source, scratch_) : leaders_room();
    if (site_.is_local(slice.root)) {
      const uint32_t root = site_.inner_ranks[slice.root];
      co_await hand_over(site_, root, site_.inner_leader, bundle, bundle_.bytes());
    }
    if (site_.leads()) {
      const auto exchange = across(kScatter, bundle);
      co_await site_.outer->run(exchange);
    }
    // A root that is in place may have a constant buffer.
    std::byte* result = slice.destination.data();
    if (whole_.in_place && is_root_) {
      result = site_.leads() ? host::displaced(bundle, own().offset) : spare_.room(own().bytes);
    }
    const auto out = within(kScatter, result, bundle);
    co_await site_.inner.run(out);
  }

  host::Task reduce_scatter(const host::Collective& slice) {
    std::byte* const sums = leaders_room();
    const auto in = fold_call(kReduce, slice.fold, bundle_.tie(slice.source, spare_), sums,
                              bundle_.bytes(), site_.inner_leader);
    co_await site_.inner.run(in);
    if (site_.leads()) {
      auto exchange = across(kReduceScatter, sums);
      exchange.fold = slice.fold;
      co_await site_.outer->run(exchange);
    }
    // The host's blocks are now at the front.
    std::byte* const bundle = host::displaced(sums, -bundle_.hosts()[site_.host].offset);
    const auto out = within(kScatter, slice.destination.data(), bundle);
    co_await site_.inner.run(out);
  }

  const host::Block& own() const { return bundle_.locals()[site_.inner_rank]; }
  std::byte* leaders_room() { return site_.leads() ? scratch_.room(bundle_.bytes()) : nullptr; }

  host::Collective within(CollectiveKind kind, std::byte* block, std::byte* bundle) const {
    return blocks_call(kind, site_.inner_rank, host::Operand::single(block, own().bytes),
                       known_blocks(bundle, bundle_.locals()), site_.inner_leader);
  }

  // In place.
  host::Collective across(CollectiveKind kind, std::byte* bundle) const {
    const auto [offset, bytes] = bundle_.hosts()[site_.host];
    std::byte* const block = host::displaced(bundle, kind == kReduceScatter ? 0 : offset);
    return blocks_call(kind, site_.host, host::Operand::single(block, bytes),
                       known_blocks(bundle, bundle_.hosts()), site_.layout.host_of[whole_.root]);
  }

  const Site& site_;
  host::Collective whole_;
  std::vector<host::Block> shortened_;
  bool is_root_;
  Bundle bundle_;
  Scratch scratch_;
  Scratch spare_;
};

}  // namespace

host::Task move_blocks(const Site& site, const host::Collective& whole) {
  BlockMover mover(site, whole);
  co_await mover.run();
}

}  // namespace tutti::hierarchy
