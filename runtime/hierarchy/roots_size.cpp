// Programs give the receivers of a broadcast or a scatter more room than the root sends, and the
// host MPIs let them. Members must agree on their steps, so the root first sends its size, and a
// short broadcast goes with it.
#include <array>
#include <stdexcept>

#include "runtime/hierarchy/algorithms.hpp"
#include "runtime/hierarchy/calls.hpp"

namespace tutti::hierarchy {
namespace {

// Short enough for the small-message methods of every path.
struct Announcement {
  uint64_t bytes = 0;
  std::array<std::byte, 40> data{};
};

}  // namespace

host::Task with_roots_size(const Site& site, const host::Collective& expected) {
  const bool is_root = site.rank == expected.root;
  const bool is_broadcast = expected.kind == CollectiveKind::kBroadcast;
  Announcement first = {.bytes = expected.bytes};
  const auto carried = [&] { return is_broadcast && first.bytes <= first.data.size(); };
  if (is_root && carried()) expected.source.read(0, 0, {first.data.data(), first.bytes});
  const auto announce = broadcast_call(&first, sizeof first, expected.root);
  co_await broadcast(site, announce);
  if (first.bytes > expected.bytes) throw std::length_error(kTooLong);

  if (carried()) {
    if (!is_root) expected.destination.write(0, 0, {first.data.data(), first.bytes});
    co_return;
  }
  host::Collective exact = expected;
  exact.bytes = exact.destination.bytes = first.bytes;
  if (is_broadcast) {
    exact.source = exact.destination;
    co_await in_slices(site, exact, broadcast);
  } else {
    co_await move_blocks(site, exact);
  }
}

}  // namespace tutti::hierarchy
