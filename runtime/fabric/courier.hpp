// Carries letters, which land in cells that are always posted, and bulk data, which lands in a
// receive that is known to be posted. So the provider never holds a message that nobody asked for:
// some would queue those without limit, and others would block the connection behind them.
// One thread at a time may use it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "runtime/fabric/endpoint.hpp"
#include "runtime/fabric/message.hpp"

namespace tutti::fabric {

class Courier {
 public:
  // It may call the courier, except to poll.
  using Reader = std::function<void(const Header&, std::span<const std::byte> data)>;

  // The endpoint has its peers. One that takes no first letter within `patience` is an error.
  Courier(std::unique_ptr<Endpoint> endpoint, size_t peers, size_t longest_data,
          std::chrono::milliseconds patience, Reader reader);
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  ~Courier() { stop(); }

  // With the bytes of `data`, if there is one.
  void send_letter(uint32_t peer, const Header& header, Transfer* data = nullptr);
  void send_bulk(Transfer& transfer, uint32_t tag);
  // Posts the receive, and then sends the letter with its tag.
  void receive_bulk(Transfer& transfer, Header ready);
  // Whether one more receive may stay posted until its sender turns up.
  bool can_receive_ahead() const { return bulk_receives_ < most_bulk_receives_ / 2; }

  // Hears of each write that has landed.
  using Watcher = std::function<void(uint32_t notice)>;
  // Once. The memory must outlast the courier.
  Window expose(std::span<std::byte> memory, Watcher watcher);
  // Of no more bytes than a letter has. Writes land in order, and the bytes are free again at once.
  void write(const Write& write, std::span<const std::byte> bytes);

  // True if something ended or arrived.
  bool poll();
  // For good: the provider lets go of all memory.
  void stop() { endpoint_->close(); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Cell : Operation {
    std::byte* room = nullptr;
    Transfer* data = nullptr;  // Is being sent from where it lies.
  };

  // What the provider has yet to accept.
  struct Errand {
    enum class Kind : uint8_t { kLetter, kBulkSend, kBulkReceive };

    Kind kind;
    uint32_t peer;
    Header header;
    Transfer* transfer;
  };

  void start(Errand errand);
  bool attempt(Errand& errand);
  bool attempt_bulk(Transfer& transfer, uint32_t tag);
  bool attempt_letter(const Errand& errand);
  bool attempt_write(const Write& write, std::span<const std::byte> bytes);
  bool retry_errands();
  bool retry_writes();
  bool patiently(uint32_t peer, bool is_accepted);
  void post_cells();
  void complete(Operation& operation);

  std::unique_ptr<Endpoint> endpoint_;
  std::chrono::milliseconds patience_;
  Reader reader_;
  size_t cell_bytes_;
  size_t most_bulk_receives_;
  std::vector<std::byte> padding_;  // Goes before bulk data, if it is not empty.
  std::unique_ptr<std::byte[]> memory_;
  Registration region_;
  std::vector<Cell> cells_;
  std::vector<Cell*> unposted_;
  std::vector<Cell*> free_;
  std::vector<Errand> backlog_;
  std::deque<std::pair<Write, std::vector<std::byte>>> unwritten_;
  Registration exposed_;
  Watcher watcher_;
  // By peer: when the provider first refused something for it, until it accepts something.
  std::vector<Clock::time_point> first_refusals_;
  size_t bulk_receives_ = 0;
  size_t posted_bulk_receives_ = 0;
  uint32_t last_tag_ = 0;
};

}  // namespace tutti::fabric
