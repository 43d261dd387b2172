// The memory that peers write boards into. It outlasts any team, since a peer's last writes may
// come after this process has destroyed its own. Thread-safe.
//
// A write carries a stretch of a board without its first word, and a notice of 32 bits from which
// the reader makes that word when the write has completed. So a post is one write, and it does not
// matter in which order its bytes land.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "runtime/board/geometry.hpp"

namespace tutti::fabric {

class BoardPool {
 public:
  static constexpr board::Geometry kGeometry = {.short_slots = 8, .short_bytes = 1024};
  static constexpr uint32_t kMostMembers = 16;
  // Each has a board for every member of one team.
  static constexpr uint32_t kAreas = 32;

  struct Notice {
    // Beside the slots: the word at the start of a board, and a writer's last write.
    static constexpr uint32_t kRelease = 14;
    static constexpr uint32_t kFarewell = 15;
    // Members are never more than a few rings of positions apart.
    static constexpr uint32_t kPositionBits = 19;

    uint32_t area : 5;  // The reader's.
    uint32_t writer : 4;
    uint32_t slot : 4;
    uint32_t position : kPositionBits;  // Its low bits.
  };

  BoardPool();

  std::span<std::byte> memory() { return memory_; }
  static constexpr size_t offset_of(uint32_t area, uint32_t member) {
    return (area * kMostMembers + member) * kGeometry.bytes();
  }

  // Its boards are clear. Nothing if all are in use.
  std::optional<uint32_t> take();
  // It is free once that many writers have bidden farewell.
  void give_back(uint32_t area, uint32_t writers);
  void land(Notice notice);

 private:
  struct Area {
    bool is_taken = false;
    int64_t awaited_farewells = 0;
    std::array<uint64_t, kMostMembers> latest_positions = {};
  };

  struct alignas(board::kLineBytes) Line {
    std::array<std::byte, board::kLineBytes> bytes;
  };

  std::mutex mutex_;
  std::unique_ptr<Line[]> lines_;
  std::span<std::byte> memory_;
  std::array<Area, kAreas> areas_;
};

}  // namespace tutti::fabric
