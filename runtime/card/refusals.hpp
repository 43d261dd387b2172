// How the members of a group that is forming learn that one of them has no slot.
//
// That member's card cannot take part, so the news goes from host to host, along a binary tree of
// the ranks. Each member passes it to all its neighbours and hears it from all of them, so no note
// is left over. Thread-safe.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "runtime/card/messages/messenger.hpp"

namespace tutti::card {

class Refusals {
 public:
  explicit Refusals(Messenger& messenger) : messenger_(messenger) {}

  static std::vector<uint32_t> neighbours(std::span<const uint32_t> nodes, uint32_t rank);

  // `key` must stay where it is until the message is done.
  Message send(uint32_t node, const uint64_t& key);
  // Whether a note with this key has come from that node. It counts only once.
  bool take(uint32_t node, uint64_t key);

 private:
  struct Sender {
    uint64_t room = 0;
    std::optional<Message> receive;
    std::multiset<uint64_t> keys;
  };

  Messenger& messenger_;
  std::mutex mutex_;
  std::map<uint32_t, Sender> senders_by_node_;
};

}  // namespace tutti::card
