#include "runtime/mpi/types/reductions.hpp"

#include <utility>

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

using enum TypeGroup;
using enum hls::ElementType;
using enum hls::Operation;
using core::Folding;

// In the order of Operations' handles, where MPI_PROD follows them.
constexpr hls::Operation kCardOperations[] = {kSum,  kMax, kMin,  kLand,   kLor,   kLxor,
                                              kBand, kBor, kBxor, kMinloc, kMaxloc};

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
    default: return std::nullopt;
  }
}

// The standard's table, under "Predefined Reduction Operations".
bool allows(TypeGroup group, hls::Operation operation) {
  const bool arithmetic = operation == kSum || operation == kMin || operation == kMax;
  switch (group) {
    case kSignedC:
    case kUnsignedC: return !hls::locates(operation);
    case kFortranInteger: return arithmetic || hls::is_bitwise(operation);
    case kFloating:
    case kLongDouble: return arithmetic;
    case kComplex:
    case kLongDoubleComplex: return operation == kSum;
    case kLogical: return hls::is_logical(operation);
    case kByte: return hls::is_bitwise(operation);
    default: return hls::locates(operation);
  }
}

Reduction on_card(const Datatype& type, TypeGroup group, hls::Operation operation) {
  const std::optional<hls::ElementType> element = element_type(group, type.bytes);
  if (!element || !allows(group, operation)) return {};
  // An ABI may pad a pair otherwise than the card does.
  if (hls::locates(operation) &&
      std::cmp_not_equal(type.bounds.extent, hls::element_bytes(*element, operation))) {
    return {};
  }
  return {Folding::kCard, host::folder_for(*element, operation)};
}

Reduction product(const Datatype& type, TypeGroup group) {
  const std::optional<hls::ElementType> element = element_type(group, type.bytes);
  if (!element || !allows(group, kSum)) return {};
  return {Folding::kOperationInSoftware, group == kComplex ? host::complex_product_folder(*element)
                                                           : host::product_folder(*element)};
}

// No operation stands for MPI_PROD.
Reduction on_long_doubles(const Datatype& type, TypeGroup group,
                          std::optional<hls::Operation> operation) {
  using Long = host::LongDoubleOperation;
  const size_t parts = group == kLongDouble ? 1 : 2;
  if (std::cmp_not_equal(type.bounds.extent, parts * sizeof(long double)) ||
      !allows(group, operation.value_or(kSum))) {
    return {};
  }
  Long chosen = group == kLongDouble ? Long::kProduct : Long::kComplexProduct;
  if (operation == kSum) chosen = Long::kSum;
  if (operation == kMin) chosen = Long::kMin;
  if (operation == kMax) chosen = Long::kMax;
  if (operation == kMinloc) chosen = Long::kMinloc;
  if (operation == kMaxloc) chosen = Long::kMaxloc;
  return {Folding::kDatatypeInSoftware, host::long_double_folder(chosen)};
}

}  // namespace

std::vector<NamedType> named_types() {
  std::vector<NamedType> types;
  const auto add = [&](TypeGroup group, std::initializer_list<MPI_Datatype> handles) {
    for (MPI_Datatype handle : handles) {
      if (!is_null(handle, MPI_DATATYPE_NULL)) types.push_back({handle, group});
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
  add(kLongDouble, {MPI_LONG_DOUBLE});
  add(kLongDoubleComplex, {MPI_C_LONG_DOUBLE_COMPLEX, MPI_CXX_LONG_DOUBLE_COMPLEX});
  add(kLongDoubleAndInt, {MPI_LONG_DOUBLE_INT});
  add(kNone, {MPI_CHAR, MPI_WCHAR, MPI_CHARACTER, MPI_PACKED});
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
  return types;
}

TypeGroup group_of_combiner(int combiner) {
  switch (combiner) {
    case MPI_COMBINER_F90_INTEGER: return kFortranInteger;
    case MPI_COMBINER_F90_REAL: return kFloating;
    case MPI_COMBINER_F90_COMPLEX: return kComplex;
    default: return kNone;
  }
}

std::vector<Reduction> reductions_of(const Datatype& type, TypeGroup group) {
  std::vector<Reduction> reductions;
  if (group == kNone) return reductions;
  const bool is_long = group >= kLongDouble;
  for (const hls::Operation operation : kCardOperations) {
    reductions.push_back(is_long ? on_long_doubles(type, group, operation)
                                 : on_card(type, group, operation));
  }
  reductions.push_back(is_long ? on_long_doubles(type, group, std::nullopt) : product(type, group));
  return reductions;
}

}  // namespace tutti::mpi
