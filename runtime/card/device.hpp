// All that the driver needs of a card, real or simulated.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>

#include "hls/interface/registers.hpp"

namespace tutti::card {

// For the rings, message cells and staging of a fabric of up to 200 nodes, and of any. Add what
// Driver::allocate will be asked for. Less works too, more slowly: see MemoryMap::minimum_bytes.
constexpr size_t kRecommendedMemoryBytes = size_t{8} << 20U;
constexpr size_t recommended_memory_bytes(uint32_t nodes) {
  constexpr uint32_t kFreeNodes = 200;
  constexpr size_t kBytesForANode = size_t{12} << 10U;
  return kRecommendedMemoryBytes + (nodes > kFreeNodes ? nodes - kFreeNodes : 0) * kBytesForANode;
}

// What a register reads as on a card that is dead, or still in reset.
constexpr uint32_t kFailedRead = 0xFFFFFFFF;

// The driver makes one register access or pause at a time. The other calls may come from any thread
// at any time.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  // Posted. Reaches the card after earlier writes, to registers and to memory() alike.
  virtual void write_register(uint32_t offset, uint32_t value) = 0;
  // Blocks for a round trip.
  virtual uint32_t read_register(uint32_t offset) = 0;

  // Lets at least this much of the card's time pass before the next access.
  virtual void pause(uint64_t cycles) {
    constexpr std::chrono::nanoseconds kLongestCycle{10};
    std::this_thread::sleep_for(cycles * kLongestCycle);
  }
  // Writes reg::kWatchdog. It must not wait for a thread that is in the middle of an access.
  virtual void feed_watchdog(uint32_t ticks) { write_register(hls::reg::kWatchdog, ticks); }

  // What the card can reach: zeroed at first, and aligned to 64 bytes or more.
  virtual std::span<std::byte> memory() = 0;
  // Of memory(), as the card sees it: a multiple of 4 KiB.
  virtual uint64_t bus_address() const = 0;

  // False once the card will never answer again. Asked in every idle poll, so it must be cheap.
  virtual bool alive() const { return true; }

  // For memory that is not coherent: called after the host writes a range, and before it reads one.
  virtual void sync_to_card(size_t /*offset*/, size_t /*bytes*/) {}
  virtual void sync_from_card(size_t /*offset*/, size_t /*bytes*/) {}
};

}  // namespace tutti::card
