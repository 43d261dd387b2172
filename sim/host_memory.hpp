#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace tutti::sim {

constexpr uint64_t kPageBytes = 4096;

// While one is set, every burst of its kind is answered with an error, and moves nothing.
struct DmaFaults {
  bool reads = false;
  bool writes = false;
};

// The part of a host's memory that its card can reach. Its owner keeps it alive. Another thread or
// process may poll it: the card's writes appear in their order, each from its lowest address up,
// and every whole aligned 8 bytes of one are stored atomically, with release order.
struct HostMemory {
  // Above 32 bits, so that a card that drops the high half of an address is found out.
  static constexpr uint64_t kDefaultBusAddress = 0x20'4000'3000;

  std::span<std::byte> bytes;                 // Aligned to 8 bytes.
  uint64_t bus_address = kDefaultBusAddress;  // Where the card finds it: a multiple of 4 KiB.
  std::shared_ptr<DmaFaults> faults = std::make_shared<DmaFaults>();  // Copies share them.

  bool holds(uint64_t address, uint64_t count) const {
    return address >= bus_address && count <= bytes.size() &&
           address - bus_address <= bytes.size() - count;
  }
  std::byte* at(uint64_t address) const { return bytes.data() + (address - bus_address); }
};

}  // namespace tutti::sim
