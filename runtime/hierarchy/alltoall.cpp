// All-to-all. The leader gathers its members' bundles, sends each host one block with all that the
// two hosts' members have for each other, and scatters what it gets. That exchange is regular if
// the call is and the hosts are of one size.
#include <array>

#include "runtime/hierarchy/algorithms.hpp"
#include "runtime/hierarchy/bundle.hpp"
#include "runtime/host/slices.hpp"

namespace tutti::hierarchy {
namespace {

using enum CollectiveKind;

// What a host's members send, or what they receive.
struct Traffic {
  uint64_t size(uint32_t local, uint32_t member) const {
    return table.empty() ? own[member] : table[local * own.size() + member];
  }

  // For the leader: adds up a slice by local member and by host.
  void arrange(const Site& site, Stretch stretch) {
    by_local.assign(site.locals(), {});
    by_host.assign(site.hosts(), {});
    for (uint32_t local = 0; local < site.locals(); ++local) {
      for (uint32_t member = 0; member < site.members(); ++member) {
        const size_t part = stretch.of(size(local, member));
        by_local[local].bytes += part;
        by_host[site.layout.host_of[member]].bytes += part;
      }
    }
    for (auto* const list : {&by_local, &by_host}) {
      bytes = 0;
      for (host::Block& block : *list) {
        block.offset = static_cast<std::ptrdiff_t>(bytes);
        bytes += block.bytes;
      }
    }
  }

  std::vector<uint64_t> own;    // This member's sizes.
  std::vector<uint64_t> table;  // Of a v form, on the leader: every local member's.
  std::vector<host::Block> by_local;
  std::vector<host::Block> by_host;
  size_t bytes = 0;
};

class Alltoall {
 public:
  Alltoall(const Site& site, const host::Collective& whole)
      : site_(site), whole_(whole), bundle_(site) {
    for (uint32_t member = 0; member < site.members(); ++member) {
      sent_.own.push_back(whole.source.size(member));
      received_.own.push_back(whole.destination.size(member));
    }
  }

  host::Task run() {
    most_ = std::max<size_t>(1, kSliceBytes / site_.most_locals / site_.members());
    longest_ = whole_.bytes;
    if (whole_.irregular && !whole_.in_place) co_await learn_what_is_sent();
    if (whole_.irregular) co_await agree_on_slices();
    host::Slices slices(whole_, site_.rank, site_.members(), most_);
    for (size_t index = 0; index * most_ < longest_; ++index) {
      stretch_ = {index * most_, most_};
      co_await exchange(slices.begin(index));
      slices.end();
    }
  }

 private:
  host::Task learn_what_is_sent() {
    constexpr size_t kBytes = sizeof(uint64_t);
    const host::Collective tell = {
        .kind = kAlltoall,
        .bytes = kBytes,
        .source = host::Operand::end_to_end(sent_.own.data(), kBytes),
        .destination = host::Operand::end_to_end(received_.own.data(), kBytes)};
    co_await alltoall(site_, tell);
    shorten(whole_.destination, received_.own, shortened_);
  }

  host::Task agree_on_slices() {
    // The stretch is complemented, so that the maximum is the shortest.
    std::array<uint64_t, 2> limits{};
    for (Traffic* const traffic : sides_) {
      const size_t bytes = site_.members() * sizeof(uint64_t);
      host::Collective tell = {.kind = kGather, .root = site_.inner_leader, .bytes = bytes};
      tell.source = host::Operand::single(traffic->own.data(), bytes);
      if (site_.leads()) {
        traffic->table.resize(size_t{site_.locals()} * site_.members());
        tell.destination = host::Operand::end_to_end(traffic->table.data(), bytes);
      }
      co_await site_.inner.run(tell);
      if (!site_.leads()) continue;
      limits[0] = std::max<uint64_t>(limits[0], ~fitting_stretch(traffic->table));
      limits[1] = std::max(limits[1], std::ranges::max(traffic->table));
    }
    if (site_.leads()) {
      const auto maximum = host::folder_for(hls::ElementType::kU64, hls::Operation::kMax);
      const auto agree = fold_call(kAllreduce, maximum, &limits, &limits, sizeof limits);
      co_await site_.outer->run(agree);
    }
    const auto out = broadcast_call(&limits, sizeof limits, site_.inner_leader);
    co_await site_.inner.run(out);
    most_ = ~limits[0];
    longest_ = limits[1];
  }

  host::Task exchange(const host::Collective& slice) {
    std::byte* first = nullptr;
    std::byte* second = nullptr;
    if (site_.leads()) {
      for (Traffic* const traffic : sides_) traffic->arrange(site_, stretch_);
      first = leaders_[0].room(std::max(sent_.bytes, received_.bytes));
      second = leaders_[1].room(std::max(sent_.bytes, received_.bytes));
    }
    bundle_.arrange(sent_.own, stretch_);
    const auto in = within(kGather, bundle_.tie(slice.source, scratch_), first, sent_);
    co_await site_.inner.run(in);

    if (site_.leads()) {
      sort_by_host(first, second);
      const auto between_hosts = across(second, first);
      co_await site_.outer->run(between_hosts);
      sort_by_local(first, second);
    }

    bundle_.arrange(received_.own, stretch_);
    std::byte* const bundle = bundle_.room_for(slice.destination, scratch_);
    const auto out = within(kScatter, bundle, second, received_);
    co_await site_.inner.run(out);
    bundle_.untie(bundle, slice.destination);
  }

  // A host's block is ordered by sender, and then by receiver.
  void sort_by_host(const std::byte* from, std::byte* to) const {
    std::vector<host::Block> next = sent_.by_host;
    for (uint32_t local = 0; local < site_.locals(); ++local) {
      for (const uint32_t member : site_.by_host) {
        from = append(from, sent_.size(local, member), to, next[site_.layout.host_of[member]]);
      }
    }
  }

  void sort_by_local(const std::byte* from, std::byte* to) const {
    std::vector<host::Block> next = received_.by_local;
    for (const uint32_t member : site_.by_host) {
      for (uint32_t local = 0; local < site_.locals(); ++local) {
        from = append(from, received_.size(local, member), to, next[local]);
      }
    }
  }

  // Moves this slice's part of a block, and returns where the next starts.
  const std::byte* append(const std::byte* from, size_t block_bytes, std::byte* to,
                          host::Block& next) const {
    const auto bytes = static_cast<std::ptrdiff_t>(stretch_.of(block_bytes));
    std::copy_n(from, bytes, to + next.offset);
    next.offset += bytes;
    return from + bytes;
  }

  host::Collective within(CollectiveKind kind, std::byte* bundle, std::byte* bundles,
                          const Traffic& traffic) const {
    return blocks_call(kind, site_.inner_rank, host::Operand::single(bundle, bundle_.bytes()),
                       {bundles, traffic.by_local, whole_.irregular}, site_.inner_leader);
  }

  host::Collective across(std::byte* from, std::byte* to) const {
    const bool irregular = whole_.irregular || site_.most_locals * site_.hosts() != site_.members();
    return {.kind = kAlltoall,
            .bytes = irregular ? 0 : sent_.by_host[0].bytes,
            .irregular = irregular,
            .source = Blocks{from, sent_.by_host, irregular}.operand(),
            .destination = Blocks{to, received_.by_host, irregular}.operand()};
  }

  const Site& site_;
  host::Collective whole_;
  std::vector<host::Block> shortened_;
  Traffic sent_;
  Traffic received_;
  std::array<Traffic*, 2> sides_ = {&sent_, &received_};
  size_t most_ = 0;
  size_t longest_ = 0;
  Stretch stretch_;
  Bundle bundle_;
  Scratch scratch_;
  std::array<Scratch, 2> leaders_;
};

}  // namespace

host::Task alltoall(const Site& site, const host::Collective& whole) {
  Alltoall exchange(site, whole);
  co_await exchange.run();
}

}  // namespace tutti::hierarchy
