// The basic types, their values, and the oracle's own arithmetic on them.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tutti::tester {

enum class Operation : uint8_t {
  kNone,
  kSum,
  kProd,
  kMin,
  kMax,
  kLand,
  kLor,
  kLxor,
  kBand,
  kBor,
  kBxor,
  kMinloc,
  kMaxloc,
  kRoundedSum,  // MPI_SUM of values that round, which the others' do not.
  kUserSum,
  kUserCompose,  // Does not commute.
};

constexpr size_t kLargestElement = 32;

struct Element {
  struct Part {
    size_t offset;
    size_t bytes;
  };

  const char* name;
  MPI_Datatype type;
  size_t extent;
  size_t alignment;
  std::vector<Part> parts;  // The rest is padding.
  std::vector<Operation> operations;

  // `tame` values avoid what the host MPIs get wrong: unsigned comparisons and short sums.
  void (*make)(Operation operation, uint64_t bits, bool tame, std::byte* value);
  // right = left (op) right.
  void (*fold)(Operation operation, const std::byte* left, std::byte* right);
  bool (*equal)(Operation operation, const std::byte* one, const std::byte* other);
};

// After MPI_Init. The first is MPI_UINT8_T, and the second MPI_UINT64_T.
const std::vector<Element>& elements();

}  // namespace tutti::tester
