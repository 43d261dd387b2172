// Lets an algorithm be written as if each step ended before the next. The writer leaves messages in
// flight, and puts in a wait only where a later step needs their memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "collectives/steps/step.hpp"

namespace tutti::steps {

class Writer {
 public:
  explicit Writer(size_t grain) : grain_(grain) {}

  Range scratch(size_t count);

  // Steps on no elements are left out, and so is a copy onto itself.
  void send(uint32_t peer, Range from);
  void receive(uint32_t peer, Range into);
  void fold(Range left, Range right, Range into);
  void copy(Range from, Range into);
  // Empty messages.
  void signal(uint32_t peer) { start({.action = Action::kSend, .peer = peer}); }
  void receive_signal(uint32_t peer) { start({.action = Action::kReceive, .peer = peer}); }

  // For an order that no data enforces: a barrier's, or to keep a round's messages apart.
  void wait_for_all();

  StepList finish() &&;

 private:
  void add(const Step& step);
  void start(const Step& transfer);

  size_t grain_;
  StepList list_;
  std::vector<size_t> in_flight_;
};

}  // namespace tutti::steps
