// The memory that a host's ranks share, and the boards that their groups take from it. Thread-safe.
//
// Each rank has an area that only it writes: a directory of its groups, and its boards. Members
// form a group by each listing its key with a board, and finding the others' listings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/tuning/table.hpp"
#include "runtime/devices/shared_file.hpp"
#include "runtime/host/team.hpp"

namespace tutti::shm {

// Of a large board's short slot.
constexpr uint32_t kShortBytes = 4096;

// For each rank. Once its large boards are in use, a group gets small ones, which are slower for
// long messages. Beyond those it is refused, and beyond the listings forming throws.
struct Limits {
  uint32_t large_boards = 64;
  uint32_t small_boards = 4096;
  uint32_t listings = 1U << 17U;
};

class Arena {
 public:
  struct Options {
    uint32_t ranks = 1;  // On this host.
    uint32_t place = 0;  // This one's among them.
    bool is_crowded = false;
    host::AlgorithmNames algorithms = {};
    Limits limits = {};
  };

  // The first rank makes the memory and gives no address; the others give its address(). All have
  // done so before any forms a group. Throws std::runtime_error.
  Arena(Options options, std::string_view address);

  std::string address() const { return file_.address(); }

  // Collective. The roster lists places. The team stays null, on every member, if one has no board
  // left; it must not outlive the arena.
  host::Task form(const host::Roster& places, std::unique_ptr<host::Team>& team,
                  const tuning::Rules* rules = nullptr);
  // Before this rank gives up a collective: no other will read or write its buffers again.
  void close_gate();

 private:
  class Lease;
  class Team;
  struct Directory;
  struct Listing;

  // A group that this rank has listed.
  struct Tenancy {
    uint32_t listing = 0;
    std::vector<const Listing*> others;
  };

  // Hands out numbers, the last one returned first.
  struct Pool {
    std::optional<uint32_t> take();

    uint32_t end;
    uint32_t next = 0;
    std::vector<uint32_t> returned = {};
  };

  size_t board_offset(uint32_t board) const;
  size_t area_bytes() const;
  std::byte* area(uint32_t place) const;
  Directory& directory(uint32_t place) const;
  Listing* listings(uint32_t place) const;
  const Listing* find(uint32_t place, uint64_t key) const;

  uint32_t list(uint64_t key);
  void close(Tenancy tenancy);
  void reclaim();

  Options options_;
  devices::SharedFile file_;
  std::mutex mutex_;  // Guards the rest.
  Pool listing_pool_;
  Pool large_pool_;
  Pool small_pool_;
  // Closed here, but perhaps still read by others.
  std::vector<Tenancy> closed_;
};

}  // namespace tutti::shm
