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
  std::shared_ptr<MessageState> start(Card& card, uint32_t node, const Start& start_in) {
    const std::scoped_lock lock(mutex);
    Conversation& conversation = by_node.try_emplace(node, card, puts, node).first->second;
    if (!puts.has_room()) puts.collect();
    std::shared_ptr<MessageState> state = start_in(conversation);
    if (std::ranges::count(active, &conversation) == 0) active.push_back(&conversation);
    conversation.progress();
    return state;
  }

  std::mutex mutex;
  PutQueue puts;
  std::map<uint32_t, Conversation> by_node;
  // Only these are polled, so a step's cost does not grow with the fabric.
  std::vector<Conversation*> active;
};

Progress Message::progress() {
  messenger_->progress();
  return {.done = done()};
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

void Messenger::check(uint32_t node, uint32_t tag, std::span<const std::byte> buffer) const {
  if (node >= card_.topology().node_count()) {
    throw std::invalid_argument(card_.topology().name() + " has no node " + std::to_string(node));
  }
  if (tag > kMaxTag) throw std::invalid_argument("a tag is at most " + std::to_string(kMaxTag));
  if (buffer.size() > inline_bytes() && !card_.word_offset(buffer.data(), buffer.size())) {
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

Progress Messenger::progress() {
  const std::scoped_lock lock(peers_->mutex);
  PutQueue& puts = peers_->puts;
  std::vector<Conversation*>& active = peers_->active;
  puts.collect();
  const uint64_t posted_before = puts.posted();
  std::erase_if(active, [](Conversation* conversation) { return conversation->progress(); });
  if (active.empty()) return {.done = puts.completed() == puts.posted()};
  // Peers take turns at the first use of the queue's room.
  if (puts.posted() != posted_before) std::ranges::rotate(active, active.begin() + 1);
  card_.check_alive();
  return {};
}

}  // namespace tutti::card
