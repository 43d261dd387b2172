// A communicator on the card, and the collectives in flight on it. Nothing here blocks.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "runtime/card/collective.hpp"
#include "runtime/card/progress.hpp"

namespace tutti::card {

class GroupQueue;
class Transfer;

// A started collective. Its buffers must stay valid until it is done.
class Request {
 public:
  // Advances this and every other request of its group. Throws CardError.
  Progress progress();

  // The result is in place and the buffers are free. The root of a small broadcast and the other
  // members of a small reduce get here as soon as the command is posted.
  bool done() const;
  // The card has completed it too. progress() may be called until then.
  bool card_done() const;
  // From the command's start on the card to its completion; valid once card_done().
  uint64_t card_cycles() const;
  // "exchange" for the group's small-message pattern, a tree shape's or an exchange method's name,
  // or "none" for no bytes. These two are final once done().
  std::string_view algorithm() const;
  // Why the method is not the one that was asked for or would have been chosen; mostly empty.
  std::string_view note() const;

 private:
  friend class Group;
  Request(std::shared_ptr<GroupQueue> queue, std::shared_ptr<Transfer> transfer)
      : queue_(std::move(queue)), transfer_(std::move(transfer)) {}

  std::shared_ptr<GroupQueue> queue_;
  std::shared_ptr<Transfer> transfer_;
};

// A handle, from Driver::form_group or install_group. The slot is reused once the last Group and
// Request on it are gone and the card has finished its commands. None of them may outlive the
// driver.
class Group {
 public:
  uint32_t size() const;
  uint32_t rank() const;

  // Does now what the first scheduled exchange would: plans the fabric's schedule and loads it.
  void prepare_exchanges();

  // Queues a collective behind the group's earlier ones, and posts it if it can go at once.
  // Members start the same collectives in the same order. Throws std::invalid_argument, CardError.
  Request start(const Collective& collective);

  // Advances every request; done once the card has completed them all. Throws CardError.
  Progress progress();

 private:
  friend class Driver;
  friend class Formation;
  explicit Group(std::shared_ptr<GroupQueue> queue) : queue_(std::move(queue)) {}

  std::shared_ptr<GroupQueue> queue_;
};

}  // namespace tutti::card
