// The card's queue of puts, which it runs in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/card/card.hpp"

namespace tutti::card {

// A place in another card's host memory, on a word.
struct RemotePlace {
  uint32_t node = 0;
  size_t offset = 0;
};

class PutQueue {
 public:
  explicit PutQueue(Card& card) : card_(card) {}

  // The most that one put takes through the registers.
  static uint32_t inline_bytes(uint32_t word_bytes);

  uint64_t posted() const { return posted_; }
  uint64_t completed() const { return completed_; }
  bool has_room() const { return posted_ - completed_ < hls::kQueueDepth; }
  // Counts the completions that have come. Throws CardError.
  void collect();

  // These need room.
  void put_inline(RemotePlace to, std::span<const std::byte> bytes);
  void put_from_memory(RemotePlace to, size_t offset, size_t bytes);

 private:
  void post(hls::Opcode opcode, RemotePlace to, size_t bytes, std::span<const uint32_t> arguments);

  Card& card_;
  uint64_t posted_ = 0;
  uint64_t completed_ = 0;
};

}  // namespace tutti::card
