#include "runtime/shm/arena.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <utility>

#include "runtime/board/team.hpp"
#include "runtime/shm/cross_memory.hpp"

namespace tutti::shm {
namespace {

constexpr board::Geometry kLarge{.short_slots = 16,
                                 .short_bytes = kShortBytes,
                                 .long_slots = 4,
                                 .long_bytes = 65536,
                                 .has_tray = true};
constexpr board::Geometry kSmall{.short_slots = 4, .short_bytes = 832};

constexpr uint32_t kNoBoard = ~0U;
// Keeps a key apart from a vacant listing's zero.
constexpr uint64_t kListed = uint64_t{1} << 63U;

constexpr size_t whole_pages(size_t bytes) {
  constexpr size_t kPageBytes = 4096;
  return (bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
}

}  // namespace

// The listings follow it.
struct alignas(board::kLineBytes) Arena::Directory {
  pid_t process;
  bool is_crowded;
  std::atomic<uint32_t> listings_used;
  Gate gate;
};

// It stays until every member has closed its own, so that a late one still finds it.
struct Arena::Listing {
  std::atomic<uint64_t> key;
  std::atomic<uint32_t> board;  // The large ones come first.
  std::atomic<uint32_t> is_closed;
};

class Arena::Lease {
 public:
  Lease(Arena& arena, uint64_t key) : tenancy{arena.list(key), {}}, arena_(arena) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { arena_.close(std::move(tenancy)); }

  Tenancy tenancy;

 private:
  Arena& arena_;
};

class Arena::Team final : public board::Team {
 public:
  Team(board::Board board, const Options& options, std::unique_ptr<CrossMemory> peers,
       std::unique_ptr<Lease> lease)
      : board::Team(std::move(board), options),
        peers_(std::move(peers)),
        lease_(std::move(lease)) {}

 private:
  std::unique_ptr<CrossMemory> peers_;
  std::unique_ptr<Lease> lease_;
};

std::optional<uint32_t> Arena::Pool::take() {
  if (returned.empty()) return next < end ? std::optional(next++) : std::nullopt;
  const uint32_t number = returned.back();
  returned.pop_back();
  return number;
}

Arena::Arena(Options options, std::string_view address)
    : options_(std::move(options)),
      file_(address.empty() ? devices::SharedFile::create(options_.ranks * area_bytes())
                            : devices::SharedFile::open(address)),
      listing_pool_{options_.limits.listings},
      large_pool_{options_.limits.large_boards},
      small_pool_{large_pool_.end + options_.limits.small_boards, large_pool_.end} {
  directory(options_.place).process = getpid();
  directory(options_.place).is_crowded = options_.is_crowded;
}

size_t Arena::board_offset(uint32_t board) const {
  const uint32_t large = std::min(board, options_.limits.large_boards);
  return whole_pages(sizeof(Directory) + options_.limits.listings * sizeof(Listing)) +
         large * whole_pages(kLarge.bytes()) + (board - large) * whole_pages(kSmall.bytes());
}

size_t Arena::area_bytes() const {
  return board_offset(options_.limits.large_boards + options_.limits.small_boards);
}

std::byte* Arena::area(uint32_t place) const {
  return file_.bytes().data() + place * area_bytes();
}

Arena::Directory& Arena::directory(uint32_t place) const {
  return *reinterpret_cast<Directory*>(area(place));
}

Arena::Listing* Arena::listings(uint32_t place) const {
  return reinterpret_cast<Listing*>(area(place) + sizeof(Directory));
}

const Arena::Listing* Arena::find(uint32_t place, uint64_t key) const {
  const Listing* first = listings(place);
  // A program that keeps its communicators has the newest last.
  for (uint32_t left = directory(place).listings_used.load(std::memory_order_acquire); left != 0;
       --left) {
    if (first[left - 1].key.load(std::memory_order_acquire) == key) return &first[left - 1];
  }
  return nullptr;
}

host::Task Arena::form(const host::Roster& places, std::unique_ptr<host::Team>& team,
                       const tuning::Rules* rules) {
  const uint64_t key = places.key | kListed;
  auto lease = std::make_unique<Lease>(*this, key);
  std::vector<std::byte*> boards;
  std::vector<CrossMemory::Peer> processes;
  uint32_t worst_board = 0;
  board::Team::Options options{.algorithms = options_.algorithms, .rules = rules};
  for (const uint32_t place : places.job_ranks) {
    const Listing* listing = find(place, key);
    for (; listing == nullptr; listing = find(place, key)) co_yield host::Step::kBlocked;
    lease->tenancy.others.push_back(listing);
    const uint32_t board = listing->board.load(std::memory_order_relaxed);
    worst_board = std::max(worst_board, board);
    boards.push_back(board == kNoBoard ? nullptr : area(place) + board_offset(board));
    processes.push_back({directory(place).process, &directory(place).gate});
    options.is_crowded = options.is_crowded || directory(place).is_crowded;
  }
  if (worst_board == kNoBoard) co_return;
  auto peers = std::make_unique<CrossMemory>(std::move(processes));
  options.peers = peers.get();
  const board::Geometry& geometry = worst_board < options_.limits.large_boards ? kLarge : kSmall;
  team = std::make_unique<Team>(board::Board(std::move(boards), places.rank, geometry), options,
                                std::move(peers), std::move(lease));
}

void Arena::close_gate() {
  directory(options_.place).gate.close();
}

uint32_t Arena::list(uint64_t key) {
  const std::lock_guard lock(mutex_);
  reclaim();
  const std::optional<uint32_t> index = listing_pool_.take();
  if (!index) {
    throw std::runtime_error("more than " + std::to_string(listing_pool_.end) +
                             " communicators are in use");
  }
  std::optional<uint32_t> board = large_pool_.take();
  if (!board) board = small_pool_.take();
  Listing& listing = listings(options_.place)[*index];
  listing.board.store(board.value_or(kNoBoard), std::memory_order_relaxed);
  listing.is_closed.store(0, std::memory_order_relaxed);
  listing.key.store(key, std::memory_order_release);
  directory(options_.place).listings_used.store(listing_pool_.next, std::memory_order_release);
  return *index;
}

void Arena::close(Tenancy tenancy) {
  const std::lock_guard lock(mutex_);
  listings(options_.place)[tenancy.listing].is_closed.store(1, std::memory_order_release);
  closed_.push_back(std::move(tenancy));
}

void Arena::reclaim() {
  std::erase_if(closed_, [&](const Tenancy& tenancy) {
    Listing& own = listings(options_.place)[tenancy.listing];
    const uint64_t key = own.key.load(std::memory_order_relaxed);
    const auto is_open = [&](const Listing* other) {
      return other->key.load(std::memory_order_acquire) == key &&
             other->is_closed.load(std::memory_order_acquire) == 0;
    };
    if (std::ranges::any_of(tenancy.others, is_open)) return false;
    own.key.store(0, std::memory_order_release);
    listing_pool_.returned.push_back(tenancy.listing);
    const uint32_t board = own.board.load(std::memory_order_relaxed);
    if (board == kNoBoard) return true;
    // A large board serves as a small one if another member has only that.
    std::byte* memory = area(options_.place) + board_offset(board);
    board::Board::clear(memory, kSmall);
    if (board < large_pool_.end) board::Board::clear(memory, kLarge);
    (board < large_pool_.end ? large_pool_ : small_pool_).returned.push_back(board);
    return true;
  });
}

}  // namespace tutti::shm
