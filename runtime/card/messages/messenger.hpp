// Tagged messages between hosts. Thread-safe, and nothing here blocks.
//
// A receive takes the oldest message with its tag from its node. A send may not finish until that
// receive has been started, so both sides must keep calling progress().
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "runtime/card/progress.hpp"

namespace tutti::card {

class Card;
class Messenger;
struct MessageState;

// A started send or receive. Its buffer must stay valid until it is done.
class Message {
 public:
  // Advances this and every other message. Throws CardError.
  Progress progress();
  bool done() const;

  // These two are valid once it is done.
  size_t size() const;
  // The message was longer than the receive's buffer, and has been dropped whole. The sender of an
  // inline or an eager message is not told.
  bool too_long() const;

 private:
  friend class Messenger;
  Message(Messenger& messenger, std::shared_ptr<MessageState> state)
      : messenger_(&messenger), state_(std::move(state)) {}

  Messenger* messenger_;
  std::shared_ptr<MessageState> state_;
};

class Messenger {
 public:
  static constexpr uint32_t kMaxTag = (1U << 24U) - 1;
  // Not for callers. The driver's own receives with it stand for ever, and count as done.
  static constexpr uint32_t kDriverTag = kMaxTag;
  // At twice this, the receiver's copy takes as long as a handshake, and keeps its host busy.
  static constexpr size_t kMostEagerBytes = size_t{16} * 1024;

  explicit Messenger(Card& card);
  Messenger(const Messenger&) = delete;
  Messenger& operator=(const Messenger&) = delete;
  ~Messenger();

  // Buffers up to this long may lie anywhere. Longer ones must be card-reachable and start on a
  // word (Driver::allocate).
  size_t inline_bytes() const;
  bool can_use(std::span<const std::byte> buffer) const;

  // `node` may be this one. These throw std::invalid_argument and CardError.
  Message send(uint32_t node, uint32_t tag, std::span<const std::byte> bytes);
  Message receive(uint32_t node, uint32_t tag, std::span<std::byte> room);

  // Sets about `bytes` of card-reachable memory aside for `node`, until the driver ends. Once it
  // has heard of that, its messages of up to kMostEagerBytes need no handshake while they fit.
  // False if there is no memory. A second call for a node changes nothing.
  bool open_eager_ring(uint32_t node, size_t bytes);

  // Done once every message is, and the card has sent everything. Counts what has been copied out
  // of eager rings since the last call. Throws CardError.
  Progress progress();

 private:
  struct Peers;

  void check(uint32_t node, uint32_t tag, std::span<const std::byte> buffer) const;

  Card& card_;
  std::unique_ptr<Peers> peers_;
};

}  // namespace tutti::card
