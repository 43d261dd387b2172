// The standard's predefined operations, and the datatypes that it allows with each.
#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/mpi/types/datatype.hpp"

namespace tutti::mpi {

// The standard's groups of datatypes, each with its own operations, split by how they are stored.
enum class TypeGroup : uint8_t {
  kNone,
  kSignedC,
  kUnsignedC,
  kFortranInteger,  // Also MPI_AINT, MPI_OFFSET and MPI_COUNT.
  kFloating,
  kComplex,
  kLogical,
  kByte,
  kIntegerAndInt,
  kFloatingAndInt,
  kTwoIntegers,
  kTwoFloating,
  // The size of a long double does not tell its format.
  kLongDouble,
  kLongDoubleComplex,
  kLongDoubleAndInt,
};

struct NamedType {
  MPI_Datatype handle;
  TypeGroup group;
};

// Those that the host MPI has.
std::vector<NamedType> named_types();
// Of the types that MPI_Type_create_f90_real and its like return; otherwise kNone.
TypeGroup group_of_combiner(int combiner);
// Indexed as Operations says. A folder's element may be half of a complex one, and includes a
// pair's padding.
std::vector<Reduction> reductions_of(const Datatype& type, TypeGroup group);

class Operations {
 public:
  // Nothing for an operation of the program's own.
  std::optional<size_t> index_of(MPI_Op operation) const {
    for (size_t index = 0; index < handles_.size(); ++index) {
      if (handles_[index] == operation) return index;
    }
    return std::nullopt;
  }

 private:
  // The last two are for one-sided communication, and no datatype has them.
  std::array<MPI_Op, 14> handles_ = {MPI_SUM,    MPI_MAX,  MPI_MIN,     MPI_LAND, MPI_LOR,
                                     MPI_LXOR,   MPI_BAND, MPI_BOR,     MPI_BXOR, MPI_MINLOC,
                                     MPI_MAXLOC, MPI_PROD, MPI_REPLACE, MPI_NO_OP};
};

}  // namespace tutti::mpi
