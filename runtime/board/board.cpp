#include "runtime/board/board.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tutti::board {

void Board::clear(std::byte* board, const Geometry& geometry) {
  word(board).store(0, std::memory_order_relaxed);
  for (uint32_t slot = 0; slot < geometry.slots() + (geometry.has_tray ? 1 : 0); ++slot) {
    word(board + geometry.slot_offset(slot)).store(0, std::memory_order_relaxed);
  }
}

Board::Board(std::vector<std::byte*> boards, uint32_t rank, const Geometry& geometry,
             Medium* medium)
    : boards_(std::move(boards)),
      rank_(rank),
      members_(static_cast<uint32_t>(boards_.size())),
      geometry_(geometry),
      medium_(medium),
      uses_trays_(members_ == 2 && geometry.has_tray && medium == nullptr),
      last_posted_(geometry.slots()) {
  if (!uses_trays_) return;
  for (const uint32_t member : {0U, 1U})
    trays_[member] = {{boards_[member] + geometry.tray_offset()}, 1};
}

std::byte* Board::scratch() {
  if (!scratch_) scratch_ = std::make_unique_for_overwrite<std::byte[]>(2 * geometry_.most_bytes());
  return scratch_.get();
}

bool Board::look_for_releases(uint64_t position) {
  uint64_t least = std::numeric_limits<uint64_t>::max();
  for (uint32_t member = 0; member < members_; ++member) {
    if (member == rank_) continue;
    least = std::min(least, word(boards_[member]).load(std::memory_order_acquire));
    if (least < position) return found_nothing();
  }
  released_by_all_ = least;
  return true;
}

// A slot comes round again only after a whole ring of positions, so news of half a ring will do.
void Board::replicate_release() {
  const uint32_t ring = geometry_.long_slots == 0
                            ? geometry_.short_slots
                            : std::min(geometry_.short_slots, geometry_.long_slots);
  const uint64_t released = word(boards_[rank_]).load(std::memory_order_relaxed);
  if (released - replicated_release_ < ring / 2) return;
  replicated_release_ = released;
  medium_->replicate(0, sizeof(uint64_t), {});
}

}  // namespace tutti::board
