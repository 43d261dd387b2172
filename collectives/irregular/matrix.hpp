// What each member of an exchange sends to each other, in any unit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tutti::irregular {

class Matrix {
 public:
  explicit Matrix(uint32_t members) : members_(members), sizes_(size_t{members} * members) {}

  uint32_t members() const { return members_; }
  uint64_t at(uint32_t from, uint32_t to) const { return sizes_[size_t{from} * members_ + to]; }
  uint64_t& at(uint32_t from, uint32_t to) { return sizes_[size_t{from} * members_ + to]; }

  // A member's own block crosses no network, so these leave the diagonal out.
  uint64_t sent_by(uint32_t member) const;
  uint64_t received_by(uint32_t member) const;
  uint64_t total() const;
  uint64_t longest() const;
  uint64_t nonempty_blocks() const;
  // The largest row or column: no schedule is shorter.
  uint64_t bound() const;

  // Each size divided by `unit`, rounded up.
  Matrix in_units_of(uint64_t unit) const;
  Matrix without_diagonal() const;

  bool operator==(const Matrix&) const = default;

 private:
  uint32_t members_;
  std::vector<uint64_t> sizes_;
};

constexpr uint64_t divide_up(uint64_t size, uint64_t unit) {
  return (size + unit - 1) / unit;
}

}  // namespace tutti::irregular
