// A ring or 2-D torus of cards, or cards on a fat tree. A ring is a torus of one row, and
// node = y * width + x. A fat tree's cards count as one row too, but none has a neighbour.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tutti {

struct Coordinates {
  uint32_t x = 0;
  uint32_t y = 0;

  bool operator==(const Coordinates&) const = default;
};

class SwitchedFabric;

class Topology {
 public:
  static constexpr uint32_t kMaxWidth = 1024;
  static constexpr uint32_t kMaxHeight = 64;
  static constexpr uint32_t kMaxNodes = 4096;
  // Ports 0 to 3 lead to x + 1, x - 1, y + 1 and y - 1.
  static constexpr uint32_t kPorts = 4;

  // These four throw InputError.
  static Topology ring(uint32_t nodes);
  static Topology torus(uint32_t width, uint32_t height);
  // "ring:N", "torus:XxY" or what SwitchedFabric takes, in any case.
  static Topology parse(std::string_view text);
  // One card a rank: the squarest torus, or a ring if the count is prime.
  static Topology for_ranks(uint32_t ranks);

  uint32_t width() const { return width_; }
  uint32_t height() const { return height_; }
  uint32_t node_count() const { return width_ * height_; }
  // As parse() takes it.
  std::string name() const;
  // Null on a ring or torus.
  const SwitchedFabric* switched() const { return switched_.get(); }

  Coordinates coordinates(uint32_t node) const { return {node % width_, node / width_}; }
  uint32_t node_at(Coordinates place) const { return place.y * width_ + place.x; }

  // In hops from card to card, of which a path through switches is one.
  uint32_t distance(uint32_t from, uint32_t to) const;
  uint32_t diameter() const;
  uint32_t switches_between(uint32_t from, uint32_t to) const;

  // None along a side of 1. Along a side of 2, two cables lead to the same neighbour.
  std::optional<uint32_t> neighbour(uint32_t node, uint32_t port) const;
  // The port at the other end of a cable.
  static constexpr uint32_t opposite(uint32_t port) { return port ^ 1U; }

  bool operator==(const Topology& other) const { return name() == other.name(); }

 private:
  Topology(uint32_t width, uint32_t height, bool is_ring)
      : width_(width), height_(height), is_ring_(is_ring) {}

  uint32_t width_;
  uint32_t height_;
  bool is_ring_;
  std::shared_ptr<const SwitchedFabric> switched_;
};

}  // namespace tutti
