#include "runtime/mpi/plain_blocks.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "runtime/mpi/datatypes.hpp"

namespace tutti::mpi {
namespace {

using Form = BufferArgument::Form;

// By integers, since the start may be MPI_BOTTOM and the blocks may lie in different objects.
std::byte* displaced(void* start, std::ptrdiff_t bytes) {
  return std::bit_cast<std::byte*>(std::bit_cast<intptr_t>(start) + bytes);
}

std::ptrdiff_t displacement_of(const BufferArgument& buffer, int index, std::ptrdiff_t extent) {
  if (buffer.form == Form::kW) return buffer.displacements[index];
  if (buffer.form == Form::kV) return buffer.displacements[index] * extent;
  return extent * buffer.count * index;
}

}  // namespace

PlainBlocks::PlainBlocks(const BufferArgument& buffer, int members) {
  const int blocks = buffer.block_count(members);
  entries_.reserve(static_cast<size_t>(blocks));
  std::vector<size_t> packed_sizes;
  size_t packed_bytes = 0;
  TypeLayout layout;
  for (int index = 0; index < blocks; ++index) {
    MPI_Datatype datatype = buffer.datatype_for(index);
    if (index == 0 || datatype != buffer.datatype_for(index - 1)) layout = layout_of(datatype);
    const MPI_Count count = buffer.count_for(index);
    const size_t bytes = static_cast<size_t>(count) * layout.bytes;
    Entry& entry = entries_.emplace_back();
    if (bytes == 0) continue;

    entry.typed = {displaced(buffer.start, displacement_of(buffer, index, layout.extent)), count,
                   datatype};
    entry.packed = !layout.is_run(buffer.form == Form::kRegular ? int64_t{count} * blocks : count);
    if (entry.packed) {
      packed_sizes.push_back(bytes);
      packed_bytes += bytes;
    } else {
      entry.plain = {displaced(entry.typed.start, *layout.run_offset), bytes};
    }
  }
  if (packed_bytes == 0) return;

  copy_ = std::make_unique_for_overwrite<std::byte[]>(packed_bytes);
  std::byte* next = copy_.get();
  auto size = packed_sizes.begin();
  for (Entry& entry : entries_) {
    if (!entry.packed) continue;
    entry.plain = {next, *size};
    next += *size++;
  }
}

std::byte* PlainBlocks::start() const {
  const auto first =
      std::ranges::find_if(entries_, [](const Entry& entry) { return !entry.plain.empty(); });
  return first == entries_.end() ? nullptr : first->plain.data();
}

std::vector<host::Block> PlainBlocks::list() const {
  const auto origin = std::bit_cast<intptr_t>(start());
  std::vector<host::Block> blocks;
  blocks.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    const auto address = entry.plain.empty() ? origin : std::bit_cast<intptr_t>(entry.plain.data());
    blocks.push_back({address - origin, entry.plain.size()});
  }
  return blocks;
}

void PlainBlocks::pack(Packer& packer) const {
  for (const Entry& entry : entries_) {
    if (entry.packed) packer.pack(entry.typed, entry.plain);
  }
}

void PlainBlocks::pack(Packer& packer, int index) const {
  const Entry& entry = entries_[static_cast<size_t>(index)];
  if (entry.packed) packer.pack(entry.typed, entry.plain);
}

void PlainBlocks::unpack(Packer& packer) const {
  for (const Entry& entry : entries_) {
    if (entry.packed) packer.unpack(entry.plain, entry.typed);
  }
}

}  // namespace tutti::mpi
