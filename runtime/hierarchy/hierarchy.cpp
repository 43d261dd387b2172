#include "runtime/hierarchy/hierarchy.hpp"

#include <algorithm>
#include <stdexcept>

#include "runtime/hierarchy/algorithms.hpp"

namespace tutti::hierarchy {
namespace {

host::Task nothing() {
  co_return;
}

class Hierarchy final : public host::Team {
 public:
  explicit Hierarchy(Site site) : site_(std::move(site)) {}

  host::Task run(const host::Collective& call) override {
    using enum CollectiveKind;
    if (call.kind == kBarrier) return barrier(site_);
    if (call.kind == kBroadcast || (call.kind == kScatter && !call.irregular)) {
      return with_roots_size(site_, call);
    }
    if (!call.irregular && call.bytes == 0) return nothing();
    if (is_reduction(call.kind) && !call.fold.commutes && !site_.is_in_order) {
      throw std::invalid_argument("a reduction that does not commute, on interleaved hosts");
    }
    switch (call.kind) {
      case kReduce: return in_slices(site_, call, reduce);
      case kAllreduce: return in_slices(site_, call, allreduce);
      case kScan:
      case kExscan: return in_slices(site_, call, scan);
      case kAlltoall: return alltoall(site_, call);
      default: return move_blocks(site_, call);
    }
  }

 private:
  Site site_;
};

}  // namespace

std::unique_ptr<host::Team> make_team(Layout layout, uint32_t rank, host::Team& inner,
                                      host::Team* outer) {
  return std::make_unique<Hierarchy>(Site(std::move(layout), rank, inner, outer));
}

bool keeps_rank_order(const Layout& layout) {
  return std::ranges::is_sorted(layout.host_of);
}

}  // namespace tutti::hierarchy
