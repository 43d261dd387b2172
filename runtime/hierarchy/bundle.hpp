// How a block for each member travels: end to end, host by host, so that a host's are one block.
#pragma once

#include <span>
#include <vector>

#include "runtime/hierarchy/calls.hpp"
#include "runtime/hierarchy/site.hpp"

namespace tutti::hierarchy {

// The stretch of every block that a slice has.
struct Stretch {
  size_t of(size_t block_bytes) const {
    return offset < block_bytes ? std::min(most, block_bytes - offset) : 0;
  }

  size_t offset = 0;
  size_t most = 0;
};

// The longest stretch, in whole elements, of which blocks of these sizes have no more than a slice.
// It is longer than an equal share where few blocks are long.
size_t fitting_stretch(std::span<const uint64_t> sizes, size_t element_bytes = 1);

// Shortens a v form's destination to what is sent, since programs rely on being allowed to expect
// more. It then lists `blocks`. Throws std::length_error if it expects less.
void shorten(host::Operand& destination, std::span<const uint64_t> sent,
             std::vector<host::Block>& blocks);

class Bundle {
 public:
  explicit Bundle(const Site& site) : site_(site), blocks_(site.members()), hosts_(site.hosts()) {}

  // `sizes` are those of the whole blocks, by member.
  void arrange(std::span<const uint64_t> sizes, Stretch stretch);

  size_t bytes() const { return bytes_; }
  std::span<const host::Block> hosts() const { return hosts_; }
  std::span<const host::Block> locals() const {
    return std::span(blocks_).subspan(site_.host_starts[site_.host], site_.locals());
  }

  // Memory for the bundle: the plain operand itself if it lies that way.
  std::byte* room_for(const host::Operand& operand, Scratch& scratch) const;
  // The same, holding the operand's blocks.
  std::byte* tie(const host::Operand& operand, Scratch& scratch) const;
  // From what room_for() gave.
  void untie(const std::byte* bundle, const host::Operand& operand) const;

 private:
  bool lies_as_bundle(const host::Operand& operand) const;

  const Site& site_;
  std::vector<host::Block> blocks_;  // In the order of Site::by_host.
  std::vector<host::Block> hosts_;
  size_t bytes_ = 0;
};

}  // namespace tutti::hierarchy
