#include "runtime/fabric/board_pool.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/board/board.hpp"

namespace tutti::fabric {

static_assert(sizeof(BoardPool::Notice) == sizeof(uint32_t), "verbs carries no more");
static_assert(BoardPool::kGeometry.slots() <= BoardPool::Notice::kRelease);

BoardPool::BoardPool()
    : lines_(std::make_unique_for_overwrite<Line[]>(offset_of(kAreas, 0) / sizeof(Line))),
      memory_(reinterpret_cast<std::byte*>(lines_.get()), offset_of(kAreas, 0)) {}

std::optional<uint32_t> BoardPool::take() {
  const std::lock_guard lock(mutex_);
  for (uint32_t area = 0; area < kAreas; ++area) {
    if (areas_[area].is_taken || areas_[area].awaited_farewells != 0) continue;
    areas_[area] = {.is_taken = true};
    for (uint32_t member = 0; member < kMostMembers; ++member) {
      board::Board::clear(&memory_[offset_of(area, member)], kGeometry);
    }
    return area;
  }
  return std::nullopt;
}

void BoardPool::give_back(uint32_t area, uint32_t writers) {
  const std::lock_guard lock(mutex_);
  areas_[area].is_taken = false;
  areas_[area].awaited_farewells += writers;
}

void BoardPool::land(Notice notice) {
  const std::lock_guard lock(mutex_);
  Area& area = areas_[notice.area];
  if (notice.slot == Notice::kFarewell) {
    --area.awaited_farewells;
    return;
  }
  // The position with these low bits that is nearest to the writer's latest.
  constexpr uint32_t kUnusedBits = 32 - Notice::kPositionBits;
  uint64_t& latest = area.latest_positions[notice.writer];
  const uint32_t difference = notice.position - static_cast<uint32_t>(latest);
  const uint64_t position =
      latest + (static_cast<int32_t>(difference << kUnusedBits) >> kUnusedBits);
  latest = std::max(latest, position);

  const size_t offset = notice.slot == Notice::kRelease ? 0 : kGeometry.slot_offset(notice.slot);
  std::byte* const first = &memory_[offset_of(notice.area, notice.writer) + offset];
  std::atomic_ref(*reinterpret_cast<uint64_t*>(first)).store(position, std::memory_order_release);
}

}  // namespace tutti::fabric
