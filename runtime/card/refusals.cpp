#include "runtime/card/refusals.hpp"

namespace tutti::card {

std::vector<uint32_t> Refusals::neighbours(std::span<const uint32_t> nodes, uint32_t rank) {
  std::vector<uint32_t> found;
  if (rank != 0) found.push_back(nodes[(rank - 1) / 2]);
  for (const uint32_t child : {2 * rank + 1, 2 * rank + 2}) {
    if (child < nodes.size()) found.push_back(nodes[child]);
  }
  return found;
}

Message Refusals::send(uint32_t node, const uint64_t& key) {
  return messenger_.send(node, Messenger::kDriverTag, std::as_bytes(std::span(&key, 1)));
}

bool Refusals::take(uint32_t node, uint64_t key) {
  const std::lock_guard lock(mutex_);
  Sender& sender = senders_by_node_[node];
  while (true) {
    if (!sender.receive) {
      sender.receive = messenger_.receive(node, Messenger::kDriverTag,
                                          std::as_writable_bytes(std::span(&sender.room, 1)));
    }
    if (!sender.receive->progress().done) break;
    sender.keys.insert(sender.room);
    sender.receive.reset();
  }
  return !sender.keys.extract(key).empty();
}

}  // namespace tutti::card
