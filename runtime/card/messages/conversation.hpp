// The messages to and from one peer: matches receives, sends medium messages through an eager
// ring if it has room, and takes the others through their offer, answer and delivery.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "runtime/card/messages/cell_channel.hpp"
#include "runtime/card/messages/eager_inbox.hpp"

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
  // False if there is no memory for it.
  bool open_ring(size_t bytes);
  // Out of the eager ring, since the last call.
  size_t take_copied_bytes() { return std::exchange(copied_bytes_, 0); }
  // True if nothing is left to do or to wait for.
  bool progress();
  // The same, but for the driver's own receives.
  bool is_done() const;

 private:
  struct EagerPut {
    size_t source = 0;
    size_t destination = 0;
  };
  struct Outgoing {
    Note note;
    std::shared_ptr<MessageState> completes = nullptr;
    uint64_t after_puts = 0;  // It completes only once the card has completed this many.
    std::optional<EagerPut> first = std::nullopt;  // Goes ahead of the note.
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
    std::optional<EagerInbox::Letter> letter = std::nullopt;
  };

  size_t offset_of(const std::byte* start) const;
  void take_notes();
  void take_message(const Note& note);
  void take_notice(const Note& note);
  void read_letter(const EagerInbox::Letter& letter, const Receive& receive);
  bool put_ahead(Outgoing& outgoing);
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

  std::optional<EagerRing> peers_ring_;
  uint64_t freed_by_peer_ = 0;
  std::optional<EagerInbox> inbox_;
  size_t copied_bytes_ = 0;
  bool owes_cells_ = false;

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
