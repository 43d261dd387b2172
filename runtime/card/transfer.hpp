// One collective on one card. Its group's queue decides when its command may be posted.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "runtime/card/card.hpp"
#include "runtime/card/collective.hpp"
#include "runtime/card/group_plan.hpp"

namespace tutti::card {

class Transfer {
 public:
  // Of no bytes: it needs no command, and is done from the start.
  Transfer() : done_(true), card_done_(true) {}
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  virtual ~Transfer() = default;

  // Posts the command if it can. `first`: the card has completed all the group's earlier ones.
  virtual void post(bool /*first*/) {}
  // For the group's first transfer only. Returns the bytes that it staged.
  virtual size_t advance() { return 0; }

  bool posted() const { return posted_; }
  bool done() const { return done_; }
  bool card_done() const { return card_done_; }
  uint64_t card_cycles() const { return card_cycles_; }
  std::string_view algorithm() const { return algorithm_; }
  std::string_view note() const { return note_; }

 protected:
  explicit Transfer(std::string_view algorithm) : algorithm_(algorithm) {}

  void finish(uint64_t card_cycles) {
    card_cycles_ = card_cycles;
    card_done_ = true;
    done_ = true;
  }

  std::string_view algorithm_ = "none";
  std::string_view note_;
  bool posted_ = false;
  // Read without the group's lock.
  std::atomic<bool> done_ = false;
  std::atomic<bool> card_done_ = false;
  uint64_t card_cycles_ = 0;
};

inline uint64_t arithmetic_fields(const Collective& collective) {
  return hls::doorbell::kType.put(static_cast<uint32_t>(collective.type)) |
         hls::doorbell::kOperation.put(static_cast<uint32_t>(collective.operation));
}

}  // namespace tutti::card
