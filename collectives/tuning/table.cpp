#include "collectives/tuning/table.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace tutti::tuning {
namespace {

auto place_of(const Row& row) {
  return std::tuple(row.path, row.ranks, row.kind, row.from_bytes, row.line);
}

double ratio(uint32_t one, uint32_t other) {
  return 1.0 * std::max(one, other) / std::min(one, other);
}

}  // namespace

Rules::Rules(std::vector<Row> rows) : rows_(std::move(rows)) {
  for (const Row& row : rows_) ++starts_[static_cast<size_t>(row.kind) + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

Rules Rules::among_leaders(size_t members_a_host) const {
  Rules scaled = *this;
  for (Row& row : scaled.rows_) {
    const uint64_t factor = blocks_in_a_leaders(row.kind, members_a_host);
    row.from_bytes = std::min(row.from_bytes, ~uint64_t{0} / factor) * factor;
  }
  return scaled;
}

Table::Table(std::vector<Row> rows) : rows_(std::move(rows)) {
  std::ranges::sort(rows_, {}, place_of);
}

Rules Table::rules(Path path, uint32_t members) const {
  constexpr double kFarthest = 1.5;
  std::array<uint32_t, kCollectiveNames.size()> nearest = {};
  for (const Row& row : rows_) {
    uint32_t& ranks = nearest[static_cast<size_t>(row.kind)];
    const double to_match = ranks == 0 ? kFarthest : ratio(ranks, members);
    if (row.path == path && ratio(row.ranks, members) <= to_match) ranks = row.ranks;
  }
  std::vector<Row> rows;
  for (const Row& row : rows_) {
    if (row.path == path && row.ranks == nearest[static_cast<size_t>(row.kind)])
      rows.push_back(row);
  }
  std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(row.kind, row.from_bytes); });
  return Rules(std::move(rows));
}

bool Table::means_the_same(const Table& other) const {
  const auto meaning = [](const Row& row) {
    return std::tie(row.path, row.ranks, row.kind, row.from_bytes, row.choice);
  };
  return std::ranges::equal(rows_, other.rows_, {}, meaning, meaning);
}

}  // namespace tutti::tuning
