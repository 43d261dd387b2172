#include "runtime/mpi/types/recipe.hpp"

#include <stdexcept>

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

#if MPI_VERSION >= 4
using Length = MPI_Count;
#else
using Length = int;
#endif

struct Envelope {
  Length integers = 0;
  Length addresses = 0;
  Length large_counts = 0;
  Length datatypes = 0;
  int combiner = MPI_COMBINER_NAMED;
};

int get_envelope(MPI_Datatype datatype, Envelope& it) {
#if MPI_VERSION >= 4
  return PMPI_Type_get_envelope_c(datatype, &it.integers, &it.addresses, &it.large_counts,
                                  &it.datatypes, &it.combiner);
#else
  return PMPI_Type_get_envelope(datatype, &it.integers, &it.addresses, &it.datatypes, &it.combiner);
#endif
}

}  // namespace

int combiner_of(MPI_Datatype datatype) {
  Envelope envelope;
  require_success(get_envelope(datatype, envelope));
  return envelope.combiner;
}

bool is_predefined(int combiner) {
  return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
         combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX;
}

Recipe::Recipe(MPI_Datatype datatype) {
  Envelope lengths;
  require_success(get_envelope(datatype, lengths));
  combiner_ = lengths.combiner;
  std::vector<int> integers(static_cast<size_t>(lengths.integers));
  std::vector<MPI_Aint> addresses(static_cast<size_t>(lengths.addresses));
  datatypes_.resize(static_cast<size_t>(lengths.datatypes));
#if MPI_VERSION >= 4
  std::vector<MPI_Count> large_counts(static_cast<size_t>(lengths.large_counts));
  require_success(PMPI_Type_get_contents_c(
      datatype, lengths.integers, lengths.addresses, lengths.large_counts, lengths.datatypes,
      integers.data(), addresses.data(), large_counts.data(), datatypes_.data()));
  large_counts_.values.assign(large_counts.begin(), large_counts.end());
#else
  require_success(PMPI_Type_get_contents(datatype, lengths.integers, lengths.addresses,
                                         lengths.datatypes, integers.data(), addresses.data(),
                                         datatypes_.data()));
#endif
  integers_.values.assign(integers.begin(), integers.end());
  addresses_.values.assign(addresses.begin(), addresses.end());
}

Recipe::~Recipe() {
  for (MPI_Datatype& part : datatypes_) {
    Envelope envelope;
    get_envelope(part, envelope);
    if (!is_predefined(envelope.combiner)) PMPI_Type_free(&part);
  }
}

std::span<const int64_t> Recipe::List::take(int64_t count) {
  const auto length = static_cast<size_t>(count);
  if (length > values.size() - taken) {
    throw std::runtime_error("the host MPI gave too few of a datatype's arguments");
  }
  taken += length;
  return std::span(values).subspan(taken - length, length);
}

}  // namespace tutti::mpi
