#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/cycle.hpp"
#include "sim/profile.hpp"
#include "sim/register_link.hpp"
#include "sim/statistics.hpp"

namespace tutti::sim {

// A card of any width, its host link and its incoming cables, as the cluster schedules them. Each
// node has its own time, since others can affect it only a wire time later.
class Node {
 public:
  explicit Node(const Profile& profile) : registers_(profile) {}
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  // Lays one direction of a cable, to a node of the same kind.
  virtual void connect(uint32_t port, Node& peer, uint32_t peer_port) = 0;
  // Computes the cycles before `until`. Stops early, with true, when a write shows in host memory.
  virtual bool run(Cycle until) = 0;
  // Since when no pin has been used; kNever while something is on its way to or from the card.
  virtual Cycle silent_since() const = 0;
  virtual CardStatistics statistics() const = 0;

  // The time that the last run reached.
  Cycle now() const { return now_; }
  // Nothing happens here before this time.
  Cycle due() const { return due_; }
  void expect(Cycle arrival) { due_ = std::min(due_, arrival); }
  // When the next write that has left the card shows in host memory.
  Cycle next_write() const { return next_write_; }
  RegisterLink& registers() { return registers_; }

 protected:
  Cycle now_ = 0;
  Cycle due_ = 0;
  Cycle next_write_ = kNever;
  RegisterLink registers_;
};

}  // namespace tutti::sim
