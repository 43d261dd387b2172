#include "collectives/switched/edge_colouring.hpp"

namespace tutti::switched {

EdgeColouring::EdgeColouring(uint32_t vertices, uint32_t colours)
    : colours_(colours), holders_(std::size_t{vertices} * colours, kNone) {}

void EdgeColouring::add_edge(uint32_t left, uint32_t right) {
  const auto edge = static_cast<uint32_t>(edges_.size());
  edges_.push_back({left, right, make_room(left, right)});
  if (colour(edge) != kNone) mark(edge, edge);
}

// A colour that is free at both ends.
uint32_t EdgeColouring::make_room(uint32_t left, uint32_t right) {
  // Taking colours in turn suits a shift, whose neighbouring messages share their ends.
  for (uint32_t turn = 0; turn < colours_; ++turn) {
    const auto colour = static_cast<uint32_t>((edges_.size() + turn) % colours_);
    if (holder(left, colour) == kNone && holder(right, colour) == kNone) return colour;
  }
  for (uint32_t at_left = 0; at_left < colours_; ++at_left) {
    if (holder(left, at_left) != kNone) continue;
    for (uint32_t at_right = 0; at_right < colours_; ++at_right) {
      if (holder(right, at_right) != kNone) continue;
      if (swap_from(right, at_left, at_right)) return at_left;
      if (swap_from(left, at_right, at_left)) return at_right;
    }
  }
  return kNone;
}

// Frees `taken` at `vertex`, unless the path ends where the other colour is barred.
bool EdgeColouring::swap_from(uint32_t vertex, uint32_t taken, uint32_t free) {
  const auto other_than = [&](uint32_t colour) { return colour == taken ? free : taken; };
  path_.clear();
  for (uint32_t next = taken; holder(vertex, next) != kNone; next = other_than(next)) {
    const uint32_t edge = holder(vertex, next);
    if (edge == kBarred) return false;
    path_.push_back(edge);
    vertex = edges_[edge].left == vertex ? edges_[edge].right : edges_[edge].left;
  }
  for (const uint32_t edge : path_) mark(edge, kNone);
  for (const uint32_t edge : path_) {
    edges_[edge].colour = other_than(colour(edge));
    mark(edge, edge);
  }
  return true;
}

void EdgeColouring::mark(uint32_t edge, uint32_t holding) {
  holder(edges_[edge].left, colour(edge)) = holder(edges_[edge].right, colour(edge)) = holding;
}

}  // namespace tutti::switched
