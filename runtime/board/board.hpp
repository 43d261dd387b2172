// One member's view of a group's boards, in the manner of the Bill-Board Protocol. Every word has
// one writer, so there are no locks and no atomic read-modify-writes.
//
// All members count through the same positions. At each, a member may post one notice on its own
// board, in the slot that the position selects. It releases a position once it has read all that it
// will there, and a slot is free once every member has released the position last posted in it.
// No member may wait at a position more than 2 beyond the last that it released.
//
// Two members also have a tray each: a slot that passes to its reader, who writes the next notice
// in it. Its lines are then in the writer's cache already, which halves the traffic between the
// two.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "runtime/board/geometry.hpp"
#include "runtime/board/medium.hpp"
#include "runtime/host/relax.hpp"
#include "runtime/host/task.hpp"

namespace tutti::board {

// Where the notices of one position lie, on every board.
struct Notice {
  // A poster may use less room than was agreed, if its readers know how much.
  Notice holding(size_t bytes) const {
    Notice notice = *this;
    notice.payload = bytes <= kInlineBytes ? sizeof(Header) : kLineBytes;
    return notice;
  }

  uint64_t position;
  uint32_t slot;
  uint32_t header;
  uint32_t payload;                      // From the header on.
  std::array<std::byte*, 2> trays = {};  // By member: where it posts instead, if anywhere.
};

class Board {
 public:
  static constexpr uint32_t kEveryone = ~0U;

  // Gives a board the state that a new group expects, as zeros have.
  static void clear(std::byte* board, const Geometry& geometry);

  // `boards` are in rank order, and aligned to a line. The medium is null where they are shared.
  Board(std::vector<std::byte*> boards, uint32_t rank, const Geometry& geometry,
        Medium* medium = nullptr);

  uint32_t rank() const { return rank_; }
  uint32_t members() const { return members_; }
  const Geometry& geometry() const { return geometry_; }
  // The member that many places on, round the ring.
  uint32_t after(uint32_t member, uint32_t places) const {
    return member + places < members_ ? member + places : member + places - members_;
  }

  // Takes the next position. Members give the same `room`, which is at most most_bytes().
  Notice next(size_t room = 0) {
    const uint64_t position = ++position_;
    const bool is_short = room <= geometry_.short_bytes;
    const auto slot = static_cast<uint32_t>(is_short ? position & (geometry_.short_slots - 1)
                                                     : geometry_.short_slots +
                                                           (position & (geometry_.long_slots - 1)));
    const auto header = static_cast<uint32_t>(geometry_.slot_offset(slot));
    return Notice{position, slot, header, 0}.holding(room);
  }
  // The same, with a promise that counts only between two members, and lets them use trays:
  // `poster` posts here, and nobody else; the other reads that, and neither looks at it again after
  // this position.
  Notice next_from(uint32_t poster, size_t room) {
    Notice notice = next(room);
    if (!uses_trays_) return notice;
    // An answer cannot be there yet, and looking now would take the tray from its writer.
    if (std::exchange(last_poster_, poster) == rank_ && poster == 1 - rank_) {
      host::relax();
      host::relax();
    }
    // Both draw before either passes.
    for (const uint32_t member : {0U, 1U}) {
      if ((poster != member && poster != kEveryone) || trays_[member].count == 0) continue;
      notice.trays[member] = trays_[member].pile[--trays_[member].count];
    }
    for (const uint32_t member : {0U, 1U}) {
      Trays& reader = trays_[1 - member];
      if (notice.trays[member] != nullptr) reader.pile[reader.count++] = notice.trays[member];
    }
    return notice;
  }
  // Takes and releases positions at which this member has nothing to do.
  void skip(uint64_t positions) {
    position_ += positions;
    release();
  }
  // Releases every position taken so far.
  void release() {
    word(boards_[rank_]).store(position_, std::memory_order_release);
    if (medium_ != nullptr) replicate_release();
  }
  void release_before(const Notice& notice) {
    word(boards_[rank_]).store(notice.position - 1, std::memory_order_release);
    if (medium_ != nullptr) replicate_release();
  }

  // These give conditions to await.
  struct Free;
  struct Posted;
  struct Flushed;
  Free free(const Notice& notice);
  Posted posted(uint32_t member, const Notice& notice);
  // By all others among the first `count` members.
  Posted posted_by_first(uint32_t count, const Notice& notice);
  Posted posted_by_all(const Notice& notice);
  Flushed flushed();
  bool has_medium() const { return medium_ != nullptr; }

  // Once it is free.
  std::byte* room(const Notice& notice) const { return header(rank_, notice) + notice.payload; }
  void post(const Notice& notice, size_t bytes, Readers readers = {}, uint64_t detail = 0) {
    std::byte* start = header(rank_, notice);
    word(start + offsetof(Header, detail)).store(detail, std::memory_order_relaxed);
    word(start).store(notice.position, std::memory_order_release);
    if (!is_on_tray(rank_, notice)) last_posted_[notice.slot] = notice.position;
    if (medium_ == nullptr) return;
    const size_t span = bytes == 0 ? sizeof(Header) : notice.payload + bytes;
    medium_->replicate(notice.header, span, readers);
  }
  void post_to(uint32_t reader, const Notice& notice, size_t bytes = 0) {
    post(notice, bytes, {&reader, 1});
  }

  // Once it is posted.
  const std::byte* data(uint32_t member, const Notice& notice) const {
    return header(member, notice) + notice.payload;
  }
  // The same, for reading now. Asking for a few lines at once is quicker than copying through them.
  std::span<const std::byte> fetch(uint32_t member, const Notice& notice, size_t bytes,
                                   size_t offset = 0) const {
    const std::byte* start = data(member, notice) + offset;
    if (bytes <= geometry_.short_bytes) {
      for (size_t line = 0; line < bytes; line += kLineBytes) __builtin_prefetch(start + line, 1);
    }
    return {start, bytes};
  }
  uint64_t detail(uint32_t member, const Notice& notice) const {
    return word(header(member, notice) + offsetof(Header, detail)).load(std::memory_order_relaxed);
  }

  // Private memory of twice most_bytes().
  std::byte* scratch();

 private:
  struct Trays {
    std::array<std::byte*, 2> pile = {};
    uint32_t count = 0;
  };

  static std::atomic_ref<uint64_t> word(std::byte* at) {
    return std::atomic_ref(*reinterpret_cast<uint64_t*>(at));
  }

  bool is_on_tray(uint32_t member, const Notice& notice) const {
    return uses_trays_ && notice.trays[member] != nullptr;
  }
  std::byte* header(uint32_t member, const Notice& notice) const {
    return is_on_tray(member, notice) ? notice.trays[member] : boards_[member] + notice.header;
  }

  bool look_for_releases(uint64_t position);
  void replicate_release();
  bool found_nothing() {
    if (medium_ != nullptr) medium_->poll();
    return false;
  }

  std::vector<std::byte*> boards_;
  uint32_t rank_;
  uint32_t members_;
  Geometry geometry_;
  Medium* medium_;
  bool uses_trays_;
  std::array<Trays, 2> trays_;  // By holder.
  uint32_t last_poster_ = kEveryone;
  uint64_t position_ = 0;
  uint64_t released_by_all_ = 0;  // At least.
  uint64_t replicated_release_ = 0;
  std::vector<uint64_t> last_posted_;  // By slot.
  std::unique_ptr<std::byte[]> scratch_;
};

struct Board::Free : host::Condition<Free> {
  Free(Board& owner, uint64_t last_posted) : board(owner), position(last_posted) {}
  bool holds() const {
    return position <= board.released_by_all_ || board.look_for_releases(position);
  }

  Board& board;
  uint64_t position;
};

struct Board::Posted : host::Condition<Posted> {
  Posted(Board& owner, const Notice& awaited, uint32_t first, uint32_t count)
      : board(owner), notice(awaited), member(first), end(first + count) {}
  bool holds() {
    for (; member < end; ++member) {
      if (member != board.rank_ &&
          word(board.header(member, notice)).load(std::memory_order_acquire) != notice.position) {
        return board.found_nothing();
      }
    }
    return true;
  }

  Board& board;
  const Notice& notice;
  uint32_t member;
  uint32_t end;
};

struct Board::Flushed : host::Condition<Flushed> {
  explicit Flushed(Board& owner) : board(owner) {}
  bool holds() const { return board.medium_->is_flushed() || board.found_nothing(); }

  Board& board;
};

inline Board::Free Board::free(const Notice& notice) {
  return {*this, is_on_tray(rank_, notice) ? 0 : last_posted_[notice.slot]};
}
inline Board::Posted Board::posted(uint32_t member, const Notice& notice) {
  return {*this, notice, member, 1};
}
inline Board::Posted Board::posted_by_first(uint32_t count, const Notice& notice) {
  return {*this, notice, 0, count};
}
inline Board::Posted Board::posted_by_all(const Notice& notice) {
  return posted_by_first(members_, notice);
}
inline Board::Flushed Board::flushed() {
  return Flushed(*this);
}

}  // namespace tutti::board
