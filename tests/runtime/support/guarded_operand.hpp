// Memory with guard bytes, and operands in it that are plain or have a Packing.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "runtime/host/operand.hpp"

namespace tutti::test {

struct GuardedMemory {
  static constexpr size_t kGuardBytes = 40;
  static constexpr std::byte kFill{0xA5};

  void resize(size_t bytes) { actual.assign(place(bytes) + kGuardBytes, kFill); }
  // Where it has holes, one follows every fifth byte.
  size_t place(size_t offset) const { return lead + offset + (has_holes ? offset / 5 : 0); }
  void put(std::vector<std::byte>& image, size_t offset, std::span<const std::byte> from) const {
    if (!has_holes) return void(std::ranges::copy(from, &image[place(offset)]));
    for (const std::byte byte : from) image[place(offset++)] = byte;
  }
  void get(size_t offset, std::span<std::byte> to) const {
    if (!has_holes) return void(std::copy_n(&actual[place(offset)], to.size(), to.data()));
    for (std::byte& byte : to) byte = actual[place(offset++)];
  }

  size_t lead = kGuardBytes;
  bool has_holes = false;
  std::vector<std::byte> actual;
  std::vector<std::byte> expected;
};

class GuardedOperand final : public host::Packing {
 public:
  size_t start(uint32_t block) const { return static_cast<size_t>(blocks.at(block).offset); }

  host::Operand operand(bool is_listed) {
    if (blocks.empty()) return {};
    host::Operand made;
    if (is_listed) {
      // From the first block, so that some offsets are negative.
      listed_ = blocks;
      for (host::Block& block : listed_) block.offset -= blocks[0].offset;
      made.blocks = listed_.data();
    } else {
      made.bytes = blocks[0].bytes;
      if (blocks.size() > 1) made.stride = blocks[1].offset - blocks[0].offset;
    }
    if (memory->has_holes) {
      made.packing = this;
    } else {
      made.start = &memory->actual[memory->place(start(0))];
    }
    return made;
  }

  void pack(uint32_t block, size_t offset, std::span<std::byte> to) const override {
    require_inside(block, offset, to.size());
    memory->get(start(block) + offset, to);
  }
  void unpack(uint32_t block, size_t offset, std::span<const std::byte> from) const override {
    require_inside(block, offset, from.size());
    memory->put(memory->actual, start(block) + offset, from);
  }

  GuardedMemory* memory = nullptr;
  std::vector<host::Block> blocks;
  size_t element_bytes = 1;

 private:
  void require_inside(uint32_t block, size_t offset, size_t bytes) const {
    if (block >= blocks.size() || offset + bytes > blocks[block].bytes) {
      throw std::runtime_error("packing beyond a block");
    }
    if (offset % element_bytes != 0 || bytes % element_bytes != 0) {
      throw std::runtime_error("packing a part of an element");
    }
  }

  std::vector<host::Block> listed_;
};

}  // namespace tutti::test
