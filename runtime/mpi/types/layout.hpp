// Where the bytes of a datatype lie, in the order in which they are packed. It is a tree of loops
// and sequences, whose size follows the constructors' arguments and never their counts. It knows
// nothing of MPI, and any thread may use it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "runtime/mpi/types/strided_copy.hpp"

namespace tutti::mpi {

struct Sequence;

// A loop over `count` units, each of which is a run of bytes or a sequence.
struct Layout {
  static Layout run(size_t bytes) { return {.unit_bytes = bytes}; }

  size_t bytes() const { return count * unit_bytes; }
  bool is_run() const { return count == 1 && !sequence; }

  Layout shifted(std::ptrdiff_t distance) const;
  // Loops that continue each other become one, and so do runs.
  Layout repeated(size_t times, std::ptrdiff_t distance) const;

  std::ptrdiff_t offset = 0;  // Of the first unit.
  size_t count = 1;
  std::ptrdiff_t stride = 0;
  size_t unit_bytes = 0;  // Packed.
  std::shared_ptr<const Sequence> sequence = nullptr;
};

// Parts that are not empty.
struct Sequence {
  struct Part {
    std::ptrdiff_t offset;
    size_t packed_end;
  };

  bool is_run(size_t part) const { return nested.empty() || nested[part].is_run(); }

  std::vector<Part> parts;
  // One for each part, with its own offset at 0; or none, if every part is a run.
  std::vector<Layout> nested;
};

// Joins layouts one after another.
class LayoutBuilder {
 public:
  void append(const Layout& part);
  Layout finish() &&;

 private:
  size_t bytes() const { return joined_.parts.empty() ? 0 : joined_.parts.back().packed_end; }
  size_t last_bytes() const;
  bool is_evenly_spaced() const;

  Sequence joined_;
};

// These start `skip` bytes into the packed form. The outermost loop, or run, goes on for as long as
// the span does. `origin` may be null, for absolute addresses.
void pack(const Layout& layout, const void* origin, size_t skip, std::span<std::byte> to,
          StridedCopy copy = copy_strided);
void unpack(const Layout& layout, void* origin, size_t skip, std::span<const std::byte> from,
            StridedCopy copy = copy_strided);

}  // namespace tutti::mpi
