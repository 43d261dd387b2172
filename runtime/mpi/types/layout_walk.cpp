// Packs and unpacks, by visiting the runs of a stretch of the packed form in no fixed order.
#include <algorithm>

#include "runtime/host/operand.hpp"
#include "runtime/mpi/types/layout.hpp"

namespace tutti::mpi {
namespace {

// A run's place in the program's memory, and in the stretch.
struct Place {
  Place after(std::ptrdiff_t memory_bytes, size_t packed_bytes) const {
    return {host::displaced(memory, memory_bytes), packed + packed_bytes};
  }

  std::byte* memory;
  size_t packed;
};

// A Mover has run(place, bytes), and runs(place, bytes, count, memory stride, packed stride).
template <class Mover>
class LayoutWalk {
 public:
  explicit LayoutWalk(Mover mover) : mover_(mover) {}

  void walk(const Layout& layout, Place origin, size_t skip, size_t bytes) const {
    if (bytes == 0) return;
    Place place = origin.after(layout.offset, 0);
    if (layout.is_run()) return mover_.run(place.after(signed_size(skip), 0), bytes);

    const size_t unit = layout.unit_bytes;
    if (skip != 0) {
      place = place.after(signed_size(skip / unit) * layout.stride, 0);
      if (const size_t inside = skip % unit; inside != 0) {
        const size_t head = std::min(bytes, unit - inside);
        walk_unit(layout, place, inside, head);
        place = place.after(layout.stride, head);
        bytes -= head;
      }
    }
    const size_t whole = bytes == layout.bytes() ? layout.count : bytes / unit;
    walk_units(layout, place, whole);
    if (const size_t tail = bytes - whole * unit; tail != 0) {
      walk_unit(layout, place.after(signed_size(whole) * layout.stride, whole * unit), 0, tail);
    }
  }

 private:
  // Short units are moved a part at a time, this many at once, so that the inner loop is a tight
  // one and the units stay in the first cache.
  static constexpr size_t kBatchUnits = 64;
  static constexpr size_t kShortUnitBytes = 256;

  static std::ptrdiff_t signed_size(size_t size) { return static_cast<std::ptrdiff_t>(size); }

  void walk_units(const Layout& layout, Place place, size_t count) const {
    const size_t unit = layout.unit_bytes;
    if (!layout.sequence) return mover_.runs(place, unit, count, layout.stride, unit);
    const size_t batch = unit <= kShortUnitBytes && count >= 4 ? kBatchUnits : 1;
    for (size_t done = 0; done < count; done += batch) {
      const Place first = place.after(signed_size(done) * layout.stride, done * unit);
      if (batch == 1) {
        walk_unit(layout, first, 0, unit);
      } else {
        walk_batch(layout, first, std::min(batch, count - done));
      }
    }
  }

  void walk_batch(const Layout& layout, Place first, size_t count) const {
    const Sequence& sequence = *layout.sequence;
    size_t start = 0;
    for (size_t index = 0; index < sequence.parts.size(); ++index) {
      const auto [offset, end] = sequence.parts[index];
      Place place = first.after(offset, start);
      if (sequence.is_run(index)) {
        mover_.runs(place, end - start, count, layout.stride, layout.unit_bytes);
      } else {
        for (size_t unit = 0; unit < count; ++unit) {
          walk_units(sequence.nested[index], place, sequence.nested[index].count);
          place = place.after(layout.stride, layout.unit_bytes);
        }
      }
      start = end;
    }
  }

  // A stretch within one unit.
  void walk_unit(const Layout& layout, Place place, size_t skip, size_t bytes) const {
    if (!layout.sequence) return mover_.run(place.after(signed_size(skip), 0), bytes);
    const Sequence& sequence = *layout.sequence;
    const Sequence::Part* const parts = sequence.parts.data();
    const bool only_runs = sequence.nested.empty();
    size_t index = 0;
    if (skip != 0) {
      index = static_cast<size_t>(
          std::ranges::upper_bound(sequence.parts, skip, {}, &Sequence::Part::packed_end) -
          sequence.parts.begin());
    }
    size_t inside = skip - (index > 0 ? parts[index - 1].packed_end : 0);
    for (size_t at = skip; at < skip + bytes; ++index, inside = 0) {
      const size_t length = std::min(parts[index].packed_end, skip + bytes) - at;
      const Place part = place.after(parts[index].offset, at - skip);
      if (only_runs || sequence.nested[index].is_run()) {
        mover_.run(part.after(signed_size(inside), 0), length);
      } else {
        walk(sequence.nested[index], part, inside, length);
      }
      at += length;
    }
  }

  Mover mover_;
};

void copy_one(StridedCopy copy, std::byte* to, const std::byte* from, size_t bytes) {
  if (copy == copy_strided) return copy_run(to, from, bytes);
  copy(to, from, bytes, 1, {});
}

struct Packer {
  void run(Place place, size_t bytes) const {
    copy_one(copy, to + place.packed, place.memory, bytes);
  }
  void runs(Place place, size_t bytes, size_t count, std::ptrdiff_t stride, size_t step) const {
    copy(to + place.packed, place.memory, bytes, count,
         {.to = static_cast<std::ptrdiff_t>(step), .from = stride});
  }

  std::byte* to;
  StridedCopy copy;
};

struct Unpacker {
  void run(Place place, size_t bytes) const {
    copy_one(copy, place.memory, from + place.packed, bytes);
  }
  void runs(Place place, size_t bytes, size_t count, std::ptrdiff_t stride, size_t step) const {
    copy(place.memory, from + place.packed, bytes, count,
         {.to = stride, .from = static_cast<std::ptrdiff_t>(step)});
  }

  const std::byte* from;
  StridedCopy copy;
};

}  // namespace

void pack(const Layout& layout, const void* origin, size_t skip, std::span<std::byte> to,
          StridedCopy copy) {
  LayoutWalk(Packer{to.data(), copy})
      .walk(layout, {host::displaced(origin, 0), 0}, skip, to.size());
}

void unpack(const Layout& layout, void* origin, size_t skip, std::span<const std::byte> from,
            StridedCopy copy) {
  LayoutWalk(Unpacker{from.data(), copy})
      .walk(layout, {host::displaced(origin, 0), 0}, skip, from.size());
}

}  // namespace tutti::mpi
