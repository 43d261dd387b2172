// A tuning table: what each path does with a collective, by members and size. docs/tuning.md gives
// the format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/collective_kind.hpp"

namespace tutti::tuning {

enum class Path : uint8_t { kCard, kShm, kFabric };
constexpr auto kPathNames = std::to_array<std::string_view>({"card", "shm", "fabric"});

constexpr std::string_view path_name(Path path) {
  return kPathNames.at(static_cast<size_t>(path));
}

// The choices that are no algorithms: the path's own rules, and two ways to pass a call on.
constexpr std::string_view kAutomatic = "auto";
constexpr std::string_view kSoftware = "software";
constexpr std::string_view kHostMpi = "mpi";

constexpr uint32_t kFormat = 1;
constexpr size_t kMostTableBytes = size_t{1} << 20U;

struct Row {
  Path path = Path::kShm;
  uint32_t ranks = 0;
  CollectiveKind kind = CollectiveKind::kBarrier;
  uint64_t from_bytes = 0;  // It holds up to the next row's.
  std::string choice;
  size_t line = 0;  // Where it was read, if it was.

  bool declines() const { return choice == kSoftware || choice == kHostMpi; }
  bool names_algorithm() const { return choice != kAutomatic && !declines(); }
};

// How many members' blocks a leader's block holds.
constexpr size_t blocks_in_a_leaders(CollectiveKind kind, size_t members_a_host) {
  if (kind == CollectiveKind::kAlltoall) return members_a_host * members_a_host;
  return is_sized_by_block(kind) ? members_a_host : 1;
}

// The rows that one path follows for one group.
class Rules {
 public:
  Rules() = default;
  // In the order of their collectives, and then of their sizes.
  explicit Rules(std::vector<Row> rows);

  std::span<const Row> rows() const { return rows_; }
  // For the leaders of hosts, whose blocks hold those of all their hosts' members.
  Rules among_leaders(size_t members_a_host) const;
  // Null if none applies.
  const Row* find(CollectiveKind kind, uint64_t bytes) const {
    const auto index = static_cast<size_t>(kind);
    for (size_t end = starts_[index + 1]; end > starts_[index]; --end) {
      if (rows_[end - 1].from_bytes <= bytes) return &rows_[end - 1];
    }
    return nullptr;
  }

 private:
  std::vector<Row> rows_;
  std::array<uint32_t, kCollectiveNames.size() + 1> starts_ = {};
};

// All that a row of that path and collective may choose.
using Choices = std::function<std::vector<std::string_view>(Path, CollectiveKind)>;

class Table {
 public:
  Table() = default;
  explicit Table(std::vector<Row> rows);
  // Throws an InputError that starts with `name` and the line.
  static Table parse(std::string_view text, std::string_view name, const Choices& choices);

  std::span<const Row> rows() const { return rows_; }
  // For each collective, the rows whose ranks are nearest, and within a factor of 1.5.
  Rules rules(Path path, uint32_t members) const;
  // Whether both make the same choices, however they were written.
  bool means_the_same(const Table& other) const;

 private:
  std::vector<Row> rows_;  // Sorted by their first four fields.
};

// The text of `old`, which is empty or parses as `parsed`, with `added` in place of its rows for
// the same paths, ranks and collectives. Other rows and the user's comments stay.
std::string updated_text(std::string_view old, const Table& parsed, const Table& added,
                         std::string_view origin);

}  // namespace tutti::tuning
