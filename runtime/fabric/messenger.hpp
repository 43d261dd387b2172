// Matches sends with receives, for all of a process's groups. A short message goes at once, in a
// letter, while its sender has credit. Any other waits until its receive is posted. So what has
// come early is bounded, and no group ever holds up another. Thread-safe.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "runtime/fabric/courier.hpp"
#include "runtime/fabric/message.hpp"

namespace tutti::fabric {

// Once anything has thrown, everything does, and no transfer is touched again.
class Messenger {
 public:
  // The endpoint has its peers.
  Messenger(std::unique_ptr<Endpoint> endpoint, uint32_t rank, uint32_t ranks,
            std::chrono::milliseconds patience);

  size_t longest_letter() const { return longest_data_; }
  // A send or a receive, by its role.
  void start(Transfer& transfer);
  // As the courier's.
  Window expose(std::span<std::byte> memory, Courier::Watcher watcher);
  void write(const Write& write, std::span<const std::byte> bytes);
  // True if something ended or arrived.
  bool poll();
  // For the caretaker: polls unless somebody has since the last time. True if it was in use.
  bool tend() noexcept;
  // For the owner of transfers that will not be there to end.
  void abandon(std::span<Transfer> transfers) noexcept;
  void close() noexcept;

 private:
  struct EarlyLetter {
    Header header;
    std::vector<std::byte> data;
  };

  struct Peer {
    std::vector<Transfer*> waiting;  // For a letter.
    std::list<EarlyLetter> early;
    // Costs of data letters, which wrap: those to the peer, then those from it.
    uint32_t sent = 0;
    uint32_t credited = 0;
    uint32_t consumed = 0;
    uint32_t reported = 0;
  };

  template <class Work>
  auto guarded(const Work& work);
  void start_send(Transfer& send);
  void start_receive(Transfer& receive);
  bool take_early_letter(Transfer& transfer);
  void read(const Header& header, std::span<const std::byte> data);
  bool accepts(Transfer& transfer, const Header& header) const;
  void answer(Transfer& transfer, const Header& header, std::span<const std::byte> data);
  Header header_for(const Transfer& transfer, Header::Kind kind);

  std::mutex mutex_;
  std::string failure_;
  bool was_used_ = false;
  bool was_polled_ = false;
  uint32_t rank_;
  uint32_t window_;  // The most that a peer's unconsumed letters may cost.
  size_t longest_data_;
  std::vector<Peer> peers_;
  Courier courier_;
};

}  // namespace tutti::fabric
