// What boards need beyond loads and stores, where memory is not simply shared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tutti::board {

// Members, or nothing for all of them.
using Readers = std::span<const uint32_t>;

// Each member has a copy of every board, and this brings the copies up to date.
class Medium {
 public:
  Medium() = default;
  Medium(const Medium&) = delete;
  Medium& operator=(const Medium&) = delete;
  virtual ~Medium() = default;

  // Sends a stretch of this member's board. A reader sees its first 8 bytes change at once, after
  // the rest, and after any earlier sending of the same stretch. It may go to others too. The bytes
  // of a slot stay as they are until its readers have it; the word at offset 0 does not.
  virtual void replicate(size_t offset, size_t bytes, Readers readers) = 0;
  // Lets writes leave and land. Called after each look that found nothing.
  virtual void poll() = 0;
  // Whether all that was sent will arrive without another poll.
  virtual bool is_flushed() = 0;
};

// Copies to and from the other members' private memory.
class PeerMemory {
 public:
  PeerMemory() = default;
  PeerMemory(const PeerMemory&) = delete;
  PeerMemory& operator=(const PeerMemory&) = delete;
  virtual ~PeerMemory() = default;

  // False if the system refused any of it.
  virtual bool read(uint32_t member, const std::byte* theirs, std::span<std::byte> to) = 0;
  virtual bool write(uint32_t member, std::byte* theirs, std::span<const std::byte> from) = 0;
};

}  // namespace tutti::board
