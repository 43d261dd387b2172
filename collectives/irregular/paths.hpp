// The links that ordinary packets take between the members of a group.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collectives/irregular/matrix.hpp"
#include "collectives/irregular/timetable.hpp"
#include "collectives/topology.hpp"

namespace tutti::irregular {

// A pair's paths, which are equally long. Links that only its ends can use are left out.
struct Routes {
  uint32_t count = 1;
  uint32_t length = 0;
  std::vector<uint32_t> links;

  std::span<const uint32_t> links_of(uint32_t path) const {
    return std::span(links).subspan(size_t{path} * length, length);
  }
};

class Paths {
 public:
  // `nodes` are the members', in rank order.
  Paths(const Topology& topology, std::span<const uint32_t> nodes)
      : topology_(topology), nodes_(nodes.begin(), nodes.end()) {}

  const Topology& topology() const { return topology_; }
  // They are directed, and numbered from 0.
  uint32_t links() const;
  // Replaces `routes`, whose memory serves again.
  void find(Pair pair, Routes& routes) const;
  // For a short packet.
  uint32_t cycles_between(Pair pair) const;

  // The most that one link carries, if each block is spread evenly over its paths.
  uint64_t busiest_link(const Matrix& matrix) const;
  // Gives each piece the path whose links are free soonest.
  void assign(Stage& stage) const;

 private:
  Topology topology_;
  std::vector<uint32_t> nodes_;
};

}  // namespace tutti::irregular
