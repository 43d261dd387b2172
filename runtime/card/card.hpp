// One card's registers, rings and memory: what all of its groups share. Thread-safe.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "collectives/topology.hpp"
#include "hls/interface/commands.hpp"
#include "hls/interface/registers.hpp"
#include "runtime/card/cabling.hpp"
#include "runtime/card/card_error.hpp"
#include "runtime/card/device.hpp"
#include "runtime/card/driver_options.hpp"
#include "runtime/card/exchange/phase_table.hpp"
#include "runtime/card/memory_map.hpp"
#include "runtime/card/range_allocator.hpp"
#include "runtime/card/windows.hpp"

namespace tutti::card {

struct RegisterWrite {
  uint32_t offset;
  uint64_t value;
};

// A command's place: its queue, and its number there.
struct QueuePlace {
  uint32_t queue = 0;
  uint32_t number = 0;
};

struct Status {
  bool done = false;
  uint32_t words = 0;  // Of a staged command, read and written so far; or an exchange's echo.
  uint64_t cycles = 0;
  bool vetoed = false;
};

class Card {
 public:
  // Throws CardError.
  Card(Device& device, const Topology& topology, uint32_t node, uint16_t job_key,
       DriverOptions options = {});

  Device& device() const { return device_; }
  const Topology& topology() const { return topology_; }
  uint32_t node() const { return node_; }
  const DriverOptions& options() const { return options_; }
  uint32_t ports() const { return hls::shape::kPorts.get(shape_); }
  bool is_cabled(uint32_t port) const { return card::is_cabled(topology_, node_, port); }
  uint32_t word_bytes() const { return word_bytes_; }
  uint32_t words_in(size_t bytes) const {
    return static_cast<uint32_t>((bytes + word_bytes_ - 1) / word_bytes_);
  }
  // In the last of those words.
  uint32_t tail_bytes(size_t bytes) const {
    return static_cast<uint32_t>((bytes + word_bytes_ - 1) % word_bytes_ + 1);
  }
  const MemoryMap& map() const { return map_; }
  std::span<std::byte> memory() const { return memory_; }
  uint32_t address_of(uint32_t node) const;
  // Where these bytes start in card-reachable memory, if they lie there and start on a word.
  std::optional<uint32_t> word_offset(const void* start, size_t bytes) const;

  RangeAllocator& heap() { return heap_; }
  PhaseTable& phase_table() { return phase_table_; }
  WindowPool& child_windows() { return child_windows_; }
  WindowPool& host_windows() { return host_windows_; }
  WindowPool& multicast_windows() { return multicast_windows_; }

  // Without another thread's accesses in between.
  void write(std::span<const RegisterWrite> writes);
  uint32_t read(uint32_t offset);

  // To a group's queue. Arguments go through the registers only if the queue is idle.
  void post(QueuePlace place, bool idle, uint64_t doorbell, std::span<const uint32_t> arguments);
  void clear_status(QueuePlace place);
  // Throws CardError if the command has failed, or the card has died.
  Status status(QueuePlace place);
  // In any way. Throws CardError if the card has died.
  bool has_ended(QueuePlace place);
  // Of a small collective that is done, or a vetoed exchange.
  const std::byte* result(QueuePlace place) const;

  // These throw CardError. The first is cheap, since it looks only at memory. The second reads a
  // register, and so also finds a card that is dead or cannot write.
  void check_alive();
  void check_faults();

 private:
  uint64_t load(QueuePlace place, size_t offset) const;
  uint64_t load_status(QueuePlace place) const;
  [[noreturn]] void fail(const CardFault& fault);

  Device& device_;
  Topology topology_;
  uint32_t node_;
  DriverOptions options_;
  uint32_t shape_;
  uint32_t word_bytes_;
  std::span<std::byte> memory_;
  MemoryMap map_;
  RangeAllocator heap_;
  PhaseTable phase_table_{*this};
  WindowPool child_windows_;
  WindowPool host_windows_;
  WindowPool multicast_windows_;
  std::mutex registers_;
  std::once_flag failing_;
  std::optional<CardFault> fault_;  // The first.
  std::atomic<bool> has_failed_ = false;
};

constexpr uint64_t doorbell_for(hls::Opcode opcode, uint32_t slot) {
  return hls::doorbell::kOpcode.put(static_cast<uint32_t>(opcode)) | hls::doorbell::kSlot.put(slot);
}

}  // namespace tutti::card
