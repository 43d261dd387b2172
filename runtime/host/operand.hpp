// One of a collective's two buffers: a single block, or a block for each member.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace tutti::host {

struct Block {
  std::ptrdiff_t offset = 0;
  size_t bytes = 0;
};

// Blocks that are not runs of bytes. Offsets count packed bytes, and may fall anywhere; in a
// reduction, only between elements. Any thread may call it.
class Packing {
 public:
  Packing() = default;
  Packing(const Packing&) = delete;
  Packing& operator=(const Packing&) = delete;
  virtual ~Packing() = default;

  virtual void pack(uint32_t block, size_t offset, std::span<std::byte> to) const = 0;
  virtual void unpack(uint32_t block, size_t offset, std::span<const std::byte> from) const = 0;
};

// By integers, since the start may be null and the blocks may lie in different objects.
inline std::byte* displaced(const void* start, std::ptrdiff_t bytes) {
  return std::bit_cast<std::byte*>(std::bit_cast<intptr_t>(start) + bytes);
}

// What a stretch of `most` bytes from `offset` on has of a block of `bytes`.
inline size_t part_of(size_t bytes, size_t offset, size_t most) {
  return offset < bytes ? std::min(most, bytes - offset) : 0;
}

struct Operand {
  static Operand single(const void* start, size_t bytes) { return {displaced(start, 0), bytes}; }
  static Operand end_to_end(const void* start, size_t block_bytes) {
    return {displaced(start, 0), block_bytes, static_cast<std::ptrdiff_t>(block_bytes)};
  }
  static Operand listed(const void* start, const Block* blocks) {
    return {.start = displaced(start, 0), .blocks = blocks};
  }

  bool is_plain() const { return packing == nullptr; }
  size_t size(uint32_t index = 0) const { return blocks != nullptr ? blocks[index].bytes : bytes; }
  // Only if it is plain.
  std::byte* data(uint32_t index = 0) const {
    return displaced(start, blocks != nullptr ? blocks[index].offset : stride * index);
  }
  Operand block(uint32_t index) const {
    return {data(index), size(index), 0, nullptr, packing, first_packed_block + index};
  }

  void read(uint32_t index, size_t offset, std::span<std::byte> to) const {
    if (to.empty()) return;
    if (!is_plain()) return packing->pack(first_packed_block + index, offset, to);
    std::memcpy(to.data(), data(index) + offset, to.size());
  }
  void write(uint32_t index, size_t offset, std::span<const std::byte> from) const {
    if (from.empty()) return;
    if (!is_plain()) return packing->unpack(first_packed_block + index, offset, from);
    std::memcpy(data(index) + offset, from.data(), from.size());
  }

  std::byte* start = nullptr;
  size_t bytes = 0;               // Of each block, unless they are listed.
  std::ptrdiff_t stride = 0;      // From each block to the next, unless they are listed.
  const Block* blocks = nullptr;  // In rank order.
  // If there is one, only the sizes above mean anything.
  const Packing* packing = nullptr;
  uint32_t first_packed_block = 0;
};

// Copies a part of one single block to the same place in another.
void copy(const Operand& from, const Operand& to, size_t offset, size_t bytes,
          size_t element_bytes = 1);

}  // namespace tutti::host
