#include "runtime/mpi/reductions.hpp"

#include <utility>

#include "runtime/mpi/datatypes.hpp"
#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

using enum TypeGroup;
using enum hls::ElementType;
using enum hls::Operation;

std::optional<hls::ElementType> of_size(size_t bytes,
                                        std::initializer_list<hls::ElementType> types) {
  for (const hls::ElementType type : types) {
    if (hls::element_bytes(type) == bytes) return type;
  }
  return std::nullopt;
}

// Widths come from the host MPI, since Fortran's depend on how it was built.
std::optional<hls::ElementType> element_type(TypeGroup group, size_t bytes) {
  const auto integers = {kI8, kI16, kI32, kI64};
  const auto floating = {kF16, kF32, kF64};
  switch (group) {
    case kSignedC:
    case kFortranInteger: return of_size(bytes, integers);
    case kUnsignedC:
    case kLogical:
    case kByte: return of_size(bytes, {kU8, kU16, kU32, kU64});
    case kFloating: return of_size(bytes, floating);
    case kComplex: return of_size(bytes / 2, floating);
    case kIntegerAndInt: return of_size(bytes - sizeof(int32_t), integers);
    case kFloatingAndInt: return of_size(bytes - sizeof(int32_t), floating);
    case kTwoIntegers: return of_size(bytes / 2, {kI32});
    case kTwoFloating: return of_size(bytes / 2, {kF32Pair, kF64Pair});
  }
  return std::nullopt;
}

// The standard's table, under "Predefined Reduction Operations".
bool allows(TypeGroup group, hls::Operation operation) {
  const bool arithmetic = operation == kSum || operation == kMin || operation == kMax;
  switch (group) {
    case kSignedC:
    case kUnsignedC: return !hls::locates(operation);
    case kFortranInteger: return arithmetic || hls::is_bitwise(operation);
    case kFloating: return arithmetic;
    case kComplex: return operation == kSum;
    case kLogical: return hls::is_logical(operation);
    case kByte: return hls::is_bitwise(operation);
    default: return hls::locates(operation);
  }
}

std::optional<hls::Operation> operation_of(MPI_Op operation) {
  const std::pair<MPI_Op, hls::Operation> known[] = {
      {MPI_SUM, kSum},   {MPI_MIN, kMin},       {MPI_MAX, kMax},      {MPI_BAND, kBand},
      {MPI_BOR, kBor},   {MPI_BXOR, kBxor},     {MPI_LAND, kLand},    {MPI_LOR, kLor},
      {MPI_LXOR, kLxor}, {MPI_MINLOC, kMinloc}, {MPI_MAXLOC, kMaxloc}};
  for (const auto& [handle, translated] : known) {
    if (handle == operation) return translated;
  }
  return std::nullopt;
}

}  // namespace

// No long double is listed: its size does not tell its format.
Reductions::Reductions() {
  const auto add = [this](TypeGroup group, std::initializer_list<MPI_Datatype> datatypes) {
    for (MPI_Datatype datatype : datatypes) {
      if (is_null(datatype, MPI_DATATYPE_NULL)) continue;
      if (const auto named = describe(datatype, group)) named_types_.push_back(*named);
    }
  };
  add(kFloating, {MPI_DOUBLE, MPI_FLOAT, MPI_DOUBLE_PRECISION, MPI_REAL});
  add(kSignedC, {MPI_INT, MPI_LONG, MPI_LONG_LONG, MPI_SHORT, MPI_SIGNED_CHAR, MPI_INT8_T,
                 MPI_INT16_T, MPI_INT32_T, MPI_INT64_T});
  add(kUnsignedC, {MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UNSIGNED_SHORT,
                   MPI_UNSIGNED_CHAR, MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T});
  add(kFortranInteger, {MPI_INTEGER, MPI_AINT, MPI_OFFSET, MPI_COUNT});
  add(kComplex, {MPI_C_COMPLEX, MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX, MPI_CXX_FLOAT_COMPLEX,
                 MPI_CXX_DOUBLE_COMPLEX, MPI_COMPLEX, MPI_DOUBLE_COMPLEX});
  add(kLogical, {MPI_C_BOOL, MPI_CXX_BOOL, MPI_LOGICAL});
  add(kByte, {MPI_BYTE});
  add(kIntegerAndInt, {MPI_2INT, MPI_LONG_INT, MPI_SHORT_INT});
  add(kFloatingAndInt, {MPI_DOUBLE_INT, MPI_FLOAT_INT});
  add(kTwoIntegers, {MPI_2INTEGER});
  add(kTwoFloating, {MPI_2DOUBLE_PRECISION, MPI_2REAL});
  // The standard makes these optional.
#if defined(MPI_INTEGER1) && defined(MPI_INTEGER2) && defined(MPI_INTEGER4) && defined(MPI_INTEGER8)
  add(kFortranInteger, {MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8});
#endif
#if defined(MPI_LOGICAL1) && defined(MPI_LOGICAL2) && defined(MPI_LOGICAL4) && defined(MPI_LOGICAL8)
  add(kLogical, {MPI_LOGICAL1, MPI_LOGICAL2, MPI_LOGICAL4, MPI_LOGICAL8});
#endif
#if defined(MPI_REAL4) && defined(MPI_REAL8)
  add(kFloating, {MPI_REAL4, MPI_REAL8});
#endif
#if defined(MPI_COMPLEX8) && defined(MPI_COMPLEX16)
  add(kComplex, {MPI_COMPLEX8, MPI_COMPLEX16});
#endif
#ifdef MPI_REAL2
  add(kFloating, {MPI_REAL2});
#endif
#ifdef MPI_COMPLEX4
  add(kComplex, {MPI_COMPLEX4});
#endif
#ifdef MPIX_C_FLOAT16
  add(kFloating, {MPIX_C_FLOAT16});
#endif
}

Reduction Reductions::find(MPI_Op operation, MPI_Datatype datatype) const {
  const std::optional<hls::Operation> translated = operation_of(operation);
  const std::optional<NamedType> type = look_up(datatype);
  if (!type || (translated && !allows(type->group, *translated))) return {translated, std::nullopt};
  return {translated, type->element};
}

std::optional<Reductions::NamedType> Reductions::describe(MPI_Datatype datatype, TypeGroup group) {
  const std::optional<hls::ElementType> element = element_type(group, type_bytes(datatype));
  if (!element) return std::nullopt;
  // An ABI may pad a pair otherwise than the card does.
  if (allows(group, kMinloc) &&
      std::cmp_not_equal(type_extent(datatype), hls::element_bytes(*element, kMinloc))) {
    return std::nullopt;
  }
  return NamedType{datatype, group, *element};
}

std::optional<Reductions::NamedType> Reductions::look_up(MPI_Datatype datatype) const {
  for (const NamedType& named : named_types_) {
    if (named.datatype == datatype) return named;
  }
  switch (combiner_of(datatype)) {
    case MPI_COMBINER_F90_INTEGER: return describe(datatype, kFortranInteger);
    case MPI_COMBINER_F90_REAL: return describe(datatype, kFloating);
    case MPI_COMBINER_F90_COMPLEX: return describe(datatype, kComplex);
    default: return std::nullopt;
  }
}

}  // namespace tutti::mpi
