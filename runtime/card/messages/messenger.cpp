#include "runtime/card/messages/messenger.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/card/messages/conversation.hpp"

namespace tutti::card {

static_assert(Messenger::kMaxTag == (1U << Note::kTagBits) - 1);

struct Messenger::Peers {
  explicit Peers(Card& card) : puts(card) {}

  template <class Start>
  auto start(Card& card, uint32_t node, const Start& start_in) {
    const std::scoped_lock lock(mutex);
    Conversation& conversation = by_node.try_emplace(node, card, puts, node).first->second;
    if (!puts.has_room()) puts.collect();
    auto result = start_in(conversation);
    if (std::ranges::count(active, &conversation) == 0) active.push_back(&conversation);
    advance(conversation);
    return result;
  }

  bool advance(Conversation& conversation) {
    const bool idle = conversation.progress();
    copied_bytes += conversation.take_copied_bytes();
    return idle;
  }

  std::mutex mutex;
  PutQueue puts;
  size_t copied_bytes = 0;
  std::map<uint32_t, Conversation> by_node;
  // Only these are polled, so a step's cost does not grow with the fabric.
  std::vector<Conversation*> active;
};

Progress Message::progress() {
  const size_t copied = messenger_->progress().copied_bytes;
  return {done(), copied};
}

bool Message::done() const {
  return state_->done;
}

size_t Message::size() const {
  return state_->size;
}

bool Message::too_long() const {
  return state_->too_long;
}

Messenger::Messenger(Card& card) : card_(card), peers_(std::make_unique<Peers>(card)) {}

Messenger::~Messenger() = default;

size_t Messenger::inline_bytes() const {
  return CellChannel::payload_bytes(card_.word_bytes());
}

bool Messenger::can_use(std::span<const std::byte> buffer) const {
  return buffer.size() <= inline_bytes() || card_.word_offset(buffer.data(), buffer.size());
}

void Messenger::check(uint32_t node, uint32_t tag, std::span<const std::byte> buffer) const {
  if (node >= card_.topology().node_count()) {
    throw std::invalid_argument(card_.topology().name() + " has no node " + std::to_string(node));
  }
  if (tag > kMaxTag) throw std::invalid_argument("a tag is at most " + std::to_string(kMaxTag));
  if (!can_use(buffer)) {
    throw std::invalid_argument("a message buffer of over " + std::to_string(inline_bytes()) +
                                " bytes must be card-reachable and start on a word");
  }
}

Message Messenger::send(uint32_t node, uint32_t tag, std::span<const std::byte> bytes) {
  check(node, tag, bytes);
  return {*this, peers_->start(card_, node, [&](auto& peer) { return peer.send(tag, bytes); })};
}

Message Messenger::receive(uint32_t node, uint32_t tag, std::span<std::byte> room) {
  check(node, tag, room);
  return {*this, peers_->start(card_, node, [&](auto& peer) { return peer.receive(tag, room); })};
}

bool Messenger::open_eager_ring(uint32_t node, size_t bytes) {
  check(node, 0, {});
  if (bytes == 0) throw std::invalid_argument("an eager ring needs some bytes");
  return peers_->start(card_, node, [&](auto& peer) { return peer.open_ring(bytes); });
}

Progress Messenger::progress() {
  const std::scoped_lock lock(peers_->mutex);
  PutQueue& puts = peers_->puts;
  std::vector<Conversation*>& active = peers_->active;
  puts.collect();
  const uint64_t posted_before = puts.posted();
  std::erase_if(active, [&](Conversation* conversation) { return peers_->advance(*conversation); });
  const size_t copied = std::exchange(peers_->copied_bytes, 0);
  if (std::ranges::all_of(active, &Conversation::is_done)) {
    return {puts.completed() == puts.posted(), copied};
  }
  // Peers take turns at the first use of the queue's room.
  if (puts.posted() != posted_before) std::ranges::rotate(active, active.begin() + 1);
  card_.check_alive();
  return {false, copied};
}

}  // namespace tutti::card
