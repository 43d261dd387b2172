// Where a group's members lie: the fabric with its unused columns and rows left out.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "collectives/topology.hpp"

namespace tutti {

class MemberGrid {
 public:
  // `nodes` are in rank order. Throws std::invalid_argument unless they are distinct nodes of the
  // fabric, and at least one.
  MemberGrid(const Topology& topology, std::span<const uint32_t> nodes);

  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }
  uint32_t columns() const { return columns_; }
  uint32_t rows() const { return rows_; }
  // Every used column meets every used row at a member.
  bool is_product() const { return size() == columns_ * rows_; }

  Coordinates cell(uint32_t member) const { return cells_[member]; }
  std::optional<uint32_t> member_at(Coordinates cell) const;
  // The nearest member along the row or column, by port number; none if it is alone there.
  std::optional<uint32_t> next_member(uint32_t member, uint32_t port) const;
  bool is_switched() const { return topology_.switched() != nullptr; }
  // In cycles of a short packet.
  uint32_t distance(uint32_t from, uint32_t to) const;
  // The member nearest to the middle of the group.
  uint32_t centre() const;

 private:
  Topology topology_;
  std::vector<uint32_t> nodes_;
  std::vector<Coordinates> cells_;
  std::vector<uint32_t> members_by_cell_;
  uint32_t columns_ = 0;
  uint32_t rows_ = 0;
  Coordinates middle_;
};

}  // namespace tutti
