// The messages to and from one peer: matches receives, and takes long messages through their offer,
// answer and delivery.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>

#include "runtime/card/messages/cell_channel.hpp"

namespace tutti::card {

// A send or a receive. The outcome may be read without a lock once it is done.
struct MessageState {
  std::atomic<bool> done = false;
  size_t size = 0;
  bool too_long = false;
};

class Conversation {
 public:
  Conversation(Card& card, PutQueue& puts, uint32_t peer)
      : card_(card), puts_(puts), peer_(peer), cells_(card, puts, peer) {}

  // Buffers longer than a cell's payload must be card-reachable and start on a word.
  std::shared_ptr<MessageState> send(uint32_t tag, std::span<const std::byte> bytes);
  std::shared_ptr<MessageState> receive(uint32_t tag, std::span<std::byte> room);
  // True if nothing is left to do or to wait for.
  bool progress();

 private:
  struct Outgoing {
    Note note;
    std::shared_ptr<MessageState> completes = nullptr;
    uint64_t after_puts = 0;  // It completes only once the card has completed this many.
  };
  struct LongSend {
    std::shared_ptr<MessageState> state;
    size_t source = 0;
    size_t destination = 0;
    size_t posted_bytes = 0;
  };
  struct Receive {
    std::shared_ptr<MessageState> state;
    std::span<std::byte> room;
  };
  struct Arrival {
    Note note;
    uint32_t offer_number = 0;
  };

  size_t offset_of(const std::byte* start) const;
  void take(const Note& note);
  void match(const Arrival& arrival, const Receive& receive);
  void take_answer(const Note& answer);
  void send_notes();
  void stream();

  Card& card_;
  PutQueue& puts_;
  uint32_t peer_;
  CellChannel cells_;
  std::deque<Outgoing> outgoing_;
  std::deque<Outgoing> unread_;  // Sent, while the card may still be reading their buffers.

  uint32_t offers_made_ = 0;
  std::map<uint32_t, LongSend> offered_by_number_;
  std::deque<LongSend> streaming_;
  std::deque<uint64_t> pieces_;  // PutQueue::posted() after each piece that is under way.

  uint32_t offers_seen_ = 0;
  // Equal tags keep their order.
  std::multimap<uint32_t, Receive> waiting_by_tag_;
  std::multimap<uint32_t, Arrival> early_by_tag_;
  std::deque<Receive> arriving_;
};

}  // namespace tutti::card
