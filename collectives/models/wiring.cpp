#include "collectives/models/wiring.hpp"

#include <algorithm>
#include <cmath>

namespace tutti::models {
namespace {

constexpr uint32_t kPorts = 4;

struct Way {
  uint32_t hops;
  bool upward;
};

// Neighbours split the messages that go half way round between the two directions.
Way way_round(uint32_t from, uint32_t to, uint32_t size) {
  const uint32_t up = (to + size - from) % size;
  const bool upward = 2 * up < size || (2 * up == size && from % 2 == 0);
  return {upward ? up : size - up, upward};
}

uint32_t squarest_side(uint32_t nodes) {
  auto side = static_cast<uint32_t>(std::sqrt(nodes));
  while (nodes % side != 0) --side;
  return side;
}

uint32_t half_of(uint32_t side) {
  return (side + 1) / 2;
}

}  // namespace

std::string Wiring::name() const {
  const std::string width = std::to_string(width_);
  const std::string height = std::to_string(height_);
  if (kind_ == Kind::kTree) return "fattree:" + height + "x" + width;
  if (kind_ == Kind::kTorus)
    return height_ == 1 ? "ring:" + width : "torus:" + width + "x" + height;
  return width + (kind_ == Kind::kMedium ? " ranks" : " nodes that share no link");
}

Wiring Wiring::resized(uint32_t nodes) const {
  if (kind_ == Kind::kMedium || kind_ == Kind::kUnshared) return {Kind::kUnshared, nodes, 1};
  const uint32_t side = squarest_side(nodes);
  if (kind_ == Kind::kTree) return tree(nodes, side, std::max(1U, side * link_width_ / width_));
  return height_ == 1 ? torus(nodes, 1) : torus(nodes / side, side);
}

Wiring Wiring::quartered() const {
  if (height_ == 1) return {kind_, half_of(half_of(width_)), 1, link_width_};
  if (width_ == 1) return {kind_, 1, half_of(half_of(height_)), link_width_};
  return {kind_, half_of(width_), half_of(height_), half_of(link_width_)};
}

uint32_t Wiring::distance(uint32_t from, uint32_t to) const {
  if (kind_ == Kind::kTree) return from / width_ == to / width_ ? 1 : 3;
  if (kind_ != Kind::kTorus) return 1;
  return way_round(from % width_, to % width_, width_).hops +
         way_round(from / width_, to / width_, height_).hops;
}

uint32_t Wiring::farthest_from_first() const {
  return kind_ == Kind::kTorus ? height_ / 2 * width_ + width_ / 2 : nodes() - 1;
}

uint32_t Wiring::link_count() const {
  if (kind_ == Kind::kTorus) return nodes() * kPorts;
  return kind_ == Kind::kTree ? 2 * height_ : 1;
}

void Wiring::route(uint32_t from, uint32_t to, std::vector<uint32_t>& links) const {
  links.clear();
  if (kind_ == Kind::kMedium) links.push_back(0);
  if (kind_ == Kind::kTree && from / width_ != to / width_) {
    links.insert(links.end(), {from / width_, height_ + to / width_});
  }
  if (kind_ != Kind::kTorus) return;
  uint32_t x = from % width_;
  uint32_t y = from / width_;
  const auto walk = [&](uint32_t& place, uint32_t goal, uint32_t size, uint32_t first_port) {
    const Way way = way_round(place, goal, size);
    for (uint32_t hop = 0; hop < way.hops; ++hop) {
      links.push_back((y * width_ + x) * kPorts + first_port + (way.upward ? 0 : 1));
      place = (place + (way.upward ? 1 : size - 1)) % size;
    }
  };
  walk(x, to % width_, width_, 0);
  walk(y, to / width_, height_, 2);
}

}  // namespace tutti::models
