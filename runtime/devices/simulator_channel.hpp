// The memory between the ranks and the simulator process. It stands in for the PCIe bus: for each
// card, a ring of register accesses, and the host memory that the card reads and writes.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "runtime/card/device.hpp"
#include "runtime/devices/event.hpp"
#include "runtime/devices/injected_fault.hpp"
#include "runtime/devices/shared_file.hpp"

namespace tutti::devices {

// The simulator's file name beside the library, and its name in the process list.
constexpr const char* kSimulatorName = "tutti-simulator";

constexpr size_t kCacheLineBytes = 64;

struct RegisterAccess {
  enum class Kind : uint8_t {
    kWrite,
    kRead,
    // These are for the simulator, and keep their order with the accesses.
    kPause,  // For `value` cycles.
    kBeginJob,
    kStrike,  // `value` is the injected fault's index.
  };

  Kind kind;
  uint16_t offset;
  uint32_t value;
};

// One rank produces and the simulator consumes. The counters run freely and wrap.
struct CardSlot {
  static constexpr uint32_t kRingSize = 1024;
  static constexpr uint64_t kGone = ~uint64_t{0};
  static constexpr uint64_t waiting_after(uint32_t write_count) {
    return uint64_t{write_count} + 1;
  }

  alignas(kCacheLineBytes) std::atomic<uint32_t> posted;
  // In lockstep: the rank has gone, or has done all it can about so many of the card's writes.
  std::atomic<uint64_t> stance;
  // What the rank last wrote to reg::kWatchdog, and how often. Beats bypass the ring, because they
  // come in real time, which the cards do not keep.
  std::atomic<uint32_t> watchdog_ticks;
  std::atomic<uint32_t> beats;
  // A read counts only once its answer is in place.
  alignas(kCacheLineBytes) std::atomic<uint32_t> taken;
  uint32_t answer;
  Event took;
  alignas(kCacheLineBytes) Event wrote;
  uint64_t bus_address;
  alignas(kCacheLineBytes) std::array<RegisterAccess, kRingSize> ring;
};

enum class SimulatorState : uint32_t { kStarting, kServing, kBadInput, kFailed };

struct ChannelHeader {
  uint32_t ranks;  // They have the first cards. The simulator sets the others up itself.
  uint16_t job_key;
  bool lockstep;
  double clock_mhz;
  Seconds link_timeout;
  double bit_error_rate;
  uint64_t seed;
  uint32_t fault_count;
  std::array<InjectedFault, kMostInjectedFaults> faults;
  std::atomic<uint64_t> struck;  // A bit for each of those.
  std::atomic<bool> is_broken;   // By a fault that ends the job.
  std::atomic<uint32_t> lapses;  // How often lockstep has gone on without a rank.
  std::atomic<SimulatorState> state;
  Event state_changed;
  std::array<char, 512> problem;  // Of kBadInput, kFailed or kBeginJob; ends with a zero.
  alignas(kCacheLineBytes) Event posted;
};

class SimulatorChannel {
 public:
  // Of the shared file.
  static constexpr uint32_t kRankRole = 0;
  static constexpr uint32_t kSimulatorRole = 1;
  static constexpr uint32_t host_role(uint32_t node) { return 2 + node; }

  static size_t bytes_for(uint32_t cards) { return kPartBytes + cards * card_bytes(cards); }

  SimulatorChannel(SharedFile file, uint32_t cards)
      : file_(std::move(file)), card_bytes_(card_bytes(cards)) {}

  const SharedFile& file() const { return file_; }
  ChannelHeader& header() const { return *reinterpret_cast<ChannelHeader*>(file_.bytes().data()); }
  CardSlot& slot(uint32_t node) const { return *reinterpret_cast<CardSlot*>(card(node).data()); }
  std::span<std::byte> memory(uint32_t node) const { return card(node).subspan(kPartBytes); }

 private:
  static constexpr size_t kPartBytes = size_t{64} << 10U;
  static_assert(sizeof(ChannelHeader) <= kPartBytes && sizeof(CardSlot) <= kPartBytes);

  static size_t card_bytes(uint32_t cards) {
    return kPartBytes + card::recommended_memory_bytes(cards);
  }

  std::span<std::byte> card(uint32_t node) const {
    return file_.bytes().subspan(kPartBytes + node * card_bytes_, card_bytes_);
  }

  SharedFile file_;
  size_t card_bytes_;
};

}  // namespace tutti::devices
