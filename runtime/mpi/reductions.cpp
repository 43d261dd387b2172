#include "runtime/mpi/reductions.hpp"

#include "runtime/mpi/datatypes.hpp"
#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

enum class Number : uint8_t { kSigned, kUnsigned, kFloating };

// Widths come from the host MPI, since Fortran's depend on how it was built.
std::optional<hls::ElementType> element_type_of(Number number, MPI_Datatype datatype) {
  using enum hls::ElementType;
  const size_t bytes = type_bytes(datatype);
  if (bytes != 4 && bytes != 8) return std::nullopt;
  if (number == Number::kSigned) return bytes == 4 ? kI32 : kI64;
  if (number == Number::kUnsigned) return bytes == 4 ? kU32 : kU64;
  return bytes == 4 ? kF32 : kF64;
}

std::optional<hls::Operation> operation_of(MPI_Op operation) {
  if (operation == MPI_SUM) return hls::Operation::kSum;
  if (operation == MPI_MIN) return hls::Operation::kMin;
  if (operation == MPI_MAX) return hls::Operation::kMax;
  return std::nullopt;
}

}  // namespace

Reductions::Reductions() {
  const auto add = [this](Number number, std::initializer_list<MPI_Datatype> datatypes) {
    for (MPI_Datatype datatype : datatypes) {
      if (is_null(datatype, MPI_DATATYPE_NULL)) continue;
      if (const auto type = element_type_of(number, datatype)) {
        named_types_.emplace_back(datatype, *type);
      }
    }
  };
  add(Number::kFloating, {MPI_DOUBLE, MPI_FLOAT, MPI_DOUBLE_PRECISION, MPI_REAL});
  add(Number::kSigned, {MPI_INT, MPI_LONG, MPI_LONG_LONG, MPI_INT32_T, MPI_INT64_T, MPI_AINT,
                        MPI_OFFSET, MPI_COUNT, MPI_INTEGER});
  add(Number::kUnsigned,
      {MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UINT32_T, MPI_UINT64_T});
  // The standard makes these optional.
#if defined(MPI_INTEGER4) && defined(MPI_INTEGER8)
  add(Number::kSigned, {MPI_INTEGER4, MPI_INTEGER8});
#endif
#if defined(MPI_REAL4) && defined(MPI_REAL8)
  add(Number::kFloating, {MPI_REAL4, MPI_REAL8});
#endif
}

core::Reduction Reductions::find(MPI_Op operation, MPI_Datatype datatype) const {
  return {operation_of(operation), element_type(datatype)};
}

std::optional<hls::ElementType> Reductions::element_type(MPI_Datatype datatype) const {
  for (const auto& [named, type] : named_types_) {
    if (named == datatype) return type;
  }
  switch (combiner_of(datatype)) {
    case MPI_COMBINER_F90_INTEGER: return element_type_of(Number::kSigned, datatype);
    case MPI_COMBINER_F90_REAL: return element_type_of(Number::kFloating, datatype);
    default: return std::nullopt;
  }
}

}  // namespace tutti::mpi
