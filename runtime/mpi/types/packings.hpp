// The program's blocks, where the paths cannot take them as they lie.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "runtime/host/operand.hpp"
#include "runtime/mpi/types/datatype.hpp"
#include "runtime/mpi/types/strided_copy.hpp"

namespace tutti::mpi {

// `origins` gives the address from which each block's datatype counts.
class TypedBlocks final : public host::Packing {
 public:
  using Type = std::shared_ptr<const Datatype>;

  TypedBlocks(const host::Operand& origins, Type type, StridedCopy copy)
      : origins_(origins), type_(std::move(type)), copy_(copy) {}
  // A type for each block that is not empty.
  TypedBlocks(const host::Operand& origins, std::vector<Type> types, StridedCopy copy)
      : origins_(origins), types_(std::move(types)), copy_(copy) {}

  void pack(uint32_t block, size_t offset, std::span<std::byte> to) const override;
  void unpack(uint32_t block, size_t offset, std::span<const std::byte> from) const override;

 private:
  const Layout& layout(uint32_t block) const { return (type_ ? type_ : types_[block])->elements; }

  host::Operand origins_;
  Type type_;
  std::vector<Type> types_;
  StridedCopy copy_;
};

// Value-and-index pairs that have padding, such as MPI_DOUBLE_INT. They are folded with it, but the
// padding in the program's buffers is the program's own, and that of the last pair may not exist.
class PaddedPairs final : public host::Packing {
 public:
  PaddedPairs(const host::Operand& origins, const Datatype& pair, StridedCopy copy);

  void pack(uint32_t block, size_t offset, std::span<std::byte> to) const override;
  void unpack(uint32_t block, size_t offset, std::span<const std::byte> from) const override;

 private:
  void copy_fields(std::byte* to, const std::byte* from, size_t bytes) const;

  host::Operand origins_;
  std::ptrdiff_t extent_;
  size_t value_bytes_;
  size_t index_offset_;
  StridedCopy copy_;
};

// A single block to be sent, followed by what a longer one has beyond its end.
class Lengthened final : public host::Packing {
 public:
  Lengthened(const host::Operand& block, const host::Operand& longer)
      : block_(block), longer_(longer) {}

  void pack(uint32_t block, size_t offset, std::span<std::byte> to) const override;
  void unpack(uint32_t block, size_t offset, std::span<const std::byte> from) const override;

 private:
  host::Operand block_;
  host::Operand longer_;
};

}  // namespace tutti::mpi
