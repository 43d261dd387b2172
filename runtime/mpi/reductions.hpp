#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "hls/interface/reduction.hpp"

namespace tutti::mpi {

// The standard's groups of datatypes, each with its own operations, split by how they are stored.
enum class TypeGroup : uint8_t {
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
};

struct Reduction {
  std::optional<hls::Operation> operation;
  std::optional<hls::ElementType> type;
};

// Translates MPI's operations and datatypes. Needs MPI to be initialised.
class Reductions {
 public:
  Reductions();

  // Neither handle is null. The type is missing if the standard does not allow the pair. It may
  // describe half of an MPI element, which is complex, so sizes come from the datatype's extent.
  Reduction find(MPI_Op operation, MPI_Datatype datatype) const;

 private:
  struct NamedType {
    MPI_Datatype datatype;
    TypeGroup group;
    hls::ElementType element;
  };

  static std::optional<NamedType> describe(MPI_Datatype datatype, TypeGroup group);
  std::optional<NamedType> look_up(MPI_Datatype datatype) const;

  std::vector<NamedType> named_types_;
};

}  // namespace tutti::mpi
