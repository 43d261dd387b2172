// One buffer of a call, in guard bytes, and the arguments that describe it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/end_to_end/random/shape.hpp"

namespace tutti::tester {

// How a routine says where a buffer's blocks lie.
enum class Form : uint8_t { kEndToEnd, kV, kW };

struct Block {
  ShapePointer shape;
  size_t elements = 0;
  MPI_Aint start = 0;
};

// As they are for a buffer that the standard ignores.
template <typename Count, typename Displacement>
struct BufferArguments {
  void* start = nullptr;
  Count count = 0;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  std::vector<Count> counts;
  std::vector<Displacement> displacements;
  std::vector<MPI_Datatype> types;
};

class Buffer {
 public:
  // Gives the blocks their starts. The memory starts at a multiple of `alignment`.
  void lay_out(const Element& element, std::vector<Block> blocks, Form form, size_t alignment,
               Random& random);
  void address_from_bottom();
  void free_types();

  const std::vector<Block>& blocks() const { return blocks_; }
  std::string describe() const;
  BufferArguments<int, int> small;
  BufferArguments<MPI_Count, MPI_Aint> large;

  // Before a call: clear(), write() what it gives, and remember().
  void clear();
  void write(const Block& block, size_t index, const std::byte* value);
  void remember() { remembered_ = memory_; }
  // After it: reads an element that the call may have changed, and with `padding` its padding too.
  void take(const Block& block, size_t index, bool padding, std::byte* value);
  // The first of the other bytes that has changed.
  std::optional<MPI_Aint> stray_write() const;

 private:
  size_t place(const Block& block, size_t index) const {
    return origin_ + block.start + block.shape->offset(index);
  }
  void describe_to_mpi(void* start, const std::vector<ShapePointer>& shapes);

  const Element* element_ = nullptr;
  Form form_ = Form::kEndToEnd;
  std::vector<Block> blocks_;
  std::vector<ShapePointer> absolute_shapes_;
  size_t origin_ = 0;
  std::vector<std::byte> memory_;
  std::vector<std::byte> remembered_;
};

}  // namespace tutti::tester
