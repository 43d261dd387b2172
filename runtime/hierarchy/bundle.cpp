#include "runtime/hierarchy/bundle.hpp"

#include <stdexcept>

#include "runtime/hierarchy/algorithms.hpp"

namespace tutti::hierarchy {

size_t fitting_stretch(std::span<const uint64_t> sizes, size_t element_bytes) {
  size_t most = kSliceBytes;
  for (; most > 1; most /= 2) {
    size_t total = 0;
    for (const uint64_t bytes : sizes) total += std::min<size_t>(bytes, most);
    if (total <= kSliceBytes) break;
  }
  return std::max<size_t>(1, most / element_bytes) * element_bytes;
}

void shorten(host::Operand& destination, std::span<const uint64_t> sent,
             std::vector<host::Block>& blocks) {
  blocks.resize(sent.size());
  for (uint32_t index = 0; index < sent.size(); ++index) {
    if (sent[index] > destination.size(index)) throw std::length_error(kTooLong);
    blocks[index] = {destination.blocks != nullptr ? destination.blocks[index].offset : 0,
                     sent[index]};
  }
  destination.blocks = blocks.data();
}

void Bundle::arrange(std::span<const uint64_t> sizes, Stretch stretch) {
  bytes_ = 0;
  auto block = blocks_.begin();
  for (uint32_t host = 0; host < site_.hosts(); ++host) {
    const size_t start = bytes_;
    for (const uint32_t member : site_.members_of(host)) {
      *block = {static_cast<std::ptrdiff_t>(bytes_), stretch.of(sizes[member])};
      bytes_ += block++->bytes;
    }
    hosts_[host] = {static_cast<std::ptrdiff_t>(start), bytes_ - start};
  }
}

bool Bundle::lies_as_bundle(const host::Operand& operand) const {
  for (size_t place = 0; place < blocks_.size(); ++place) {
    const auto [offset, bytes] = blocks_[place];
    const std::byte* const bundled = host::displaced(operand.data(0), offset);
    if (bytes > 0 && operand.data(site_.by_host[place]) != bundled) return false;
  }
  return true;
}

std::byte* Bundle::room_for(const host::Operand& operand, Scratch& scratch) const {
  return lies_as_bundle(operand) ? operand.data(0) : scratch.room(bytes_);
}

std::byte* Bundle::tie(const host::Operand& operand, Scratch& scratch) const {
  if (lies_as_bundle(operand)) return operand.data(0);
  std::byte* const bundle = scratch.room(bytes_);
  for (size_t place = 0; place < blocks_.size(); ++place) {
    operand.read(site_.by_host[place], 0, {bundle + blocks_[place].offset, blocks_[place].bytes});
  }
  return bundle;
}

void Bundle::untie(const std::byte* bundle, const host::Operand& operand) const {
  if (lies_as_bundle(operand)) return;
  for (size_t place = 0; place < blocks_.size(); ++place) {
    operand.write(site_.by_host[place], 0, {bundle + blocks_[place].offset, blocks_[place].bytes});
  }
}

}  // namespace tutti::hierarchy
