// A buffer of an exchange: characters that a datatype spreads over memory, among guard bytes.
#pragma once

#include <mpi.h>

#include <vector>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {

// All but the first have four characters an element.
enum class Element : uint8_t {
  kCharacter,
  kContiguous,
  kShifted,        // One run, which starts after the element's address.
  kJoinedStruct,   // One run, of two members.
  kJoinedVector,   // The same, of two rows.
  kPadded,         // One run, with a gap before the next element.
  kDescending,     // One run, with the next element before it.
  kSwappedStruct,  // No gaps, and yet not in order.
  kReversedVector,
  kStrided,
  kColumn,  // Of a matrix, so that elements and blocks interleave.
};
constexpr int kElements = static_cast<int>(Element::kColumn) + 1;

enum class Placing : uint8_t {
  kEndToEnd,
  kScattered,  // Out of order, with gaps, on both sides of the buffer's address.
  kMixed,      // The same, with a datatype for each block and displacements in bytes.
};

class TypedBlocks {
 public:
  TypedBlocks(const std::vector<int>& sizes, Placing placing, Element element, bool from_bottom);
  TypedBlocks(const TypedBlocks&) = delete;
  TypedBlocks& operator=(const TypedBlocks&) = delete;
  ~TypedBlocks();

  void* start() { return from_bottom_ ? MPI_BOTTOM : memory_.data() + origin_; }
  const int* counts() const { return counts_.data(); }
  const int* displacements() const { return displacements_.data(); }
  const MPI_Datatype* datatypes() const { return datatypes_.data(); }

  // The first also changes what is expected.
  void fill(int block, const Bytes& contents);
  void await(int block, const Bytes& contents);
  bool is_as_expected() const { return memory_ == expected_; }

 private:
  struct Spread {
    Element element;
    std::vector<MPI_Aint> offsets;
    MPI_Aint extent;
  };

  static Spread spread_of(Element element, int columns);
  MPI_Datatype make_datatype(const Spread& spread) const;
  void write(Bytes& memory, int block, const Bytes& contents) const;

  bool from_bottom_;
  std::vector<Spread> spreads_;
  std::vector<int> counts_;
  std::vector<int> displacements_;
  std::vector<MPI_Aint> starts_;  // In bytes from the origin.
  std::vector<MPI_Datatype> datatypes_;
  MPI_Aint origin_ = 0;
  Bytes memory_;
  Bytes expected_;
};

}  // namespace tutti::test
