// Colours the edges of a bipartite multigraph, one at a time, by swaps along alternating paths.
// With no colour barred, as many colours as the greatest degree always suffice (Kőnig).
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace tutti::switched {

class EdgeColouring {
 public:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

  EdgeColouring(uint32_t vertices, uint32_t colours);

  // Only before the first edge at the vertex.
  void bar(uint32_t vertex, uint32_t colour) { holder(vertex, colour) = kBarred; }
  // Edges are numbered from 0. No vertex may be `left` of one edge and `right` of another.
  void add_edge(uint32_t left, uint32_t right);
  // kNone if none could be found. Later edges may change it.
  uint32_t colour(uint32_t edge) const { return edges_[edge].colour; }

 private:
  static constexpr uint32_t kBarred = kNone - 1;

  struct Edge {
    uint32_t left;
    uint32_t right;
    uint32_t colour;
  };

  uint32_t& holder(uint32_t vertex, uint32_t colour) {
    return holders_[vertex * colours_ + colour];
  }
  uint32_t make_room(uint32_t left, uint32_t right);
  bool swap_from(uint32_t vertex, uint32_t taken, uint32_t free);
  void mark(uint32_t edge, uint32_t holding);

  uint32_t colours_;
  std::vector<uint32_t> holders_;  // the edge of each colour at each vertex
  std::vector<Edge> edges_;
  std::vector<uint32_t> path_;
};

}  // namespace tutti::switched
