#include "runtime/mpi/datatypes.hpp"

#include <vector>

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

bool is_predefined(int combiner) {
  return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
         combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX;
}

// The arguments of the constructor that made a derived type.
struct Recipe {
  explicit Recipe(MPI_Datatype datatype) {
    int integer_count = 0;
    int address_count = 0;
    int datatype_count = 0;
    require_success(PMPI_Type_get_envelope(datatype, &integer_count, &address_count,
                                           &datatype_count, &combiner));
    integers.resize(static_cast<size_t>(integer_count));
    addresses.resize(static_cast<size_t>(address_count));
    datatypes.resize(static_cast<size_t>(datatype_count));
    require_success(PMPI_Type_get_contents(datatype, integer_count, address_count, datatype_count,
                                           integers.data(), addresses.data(), datatypes.data()));
  }
  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;
  ~Recipe() {
    for (MPI_Datatype& part : datatypes) {
      int unused = 0;
      int made_by = MPI_COMBINER_NAMED;
      PMPI_Type_get_envelope(part, &unused, &unused, &unused, &made_by);
      if (!is_predefined(made_by)) PMPI_Type_free(&part);
    }
  }

  int combiner = 0;
  std::vector<int> integers;
  std::vector<MPI_Aint> addresses;
  std::vector<MPI_Datatype> datatypes;
};

// Whether each part is a run that starts where the last one ended.
bool parts_adjoin(const Recipe& recipe) {
  if (recipe.datatypes.empty()) return false;
  const std::vector<int>& integers = recipe.integers;
  TypeLayout part = layout_of(recipe.datatypes[0]);
  const auto part_bytes = [&](int count) {
    return count * static_cast<std::ptrdiff_t>(part.bytes);
  };
  switch (recipe.combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED: return part.is_run(1);
    case MPI_COMBINER_CONTIGUOUS: return part.is_run(integers[0]);
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR: {
      const std::ptrdiff_t stride =
          recipe.addresses.empty() ? integers[2] * part.extent : recipe.addresses[0];
      return part.is_run(integers[1]) && (integers[0] == 1 || stride == part_bytes(integers[1]));
    }
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_STRUCT: {
      std::optional<std::ptrdiff_t> end;
      for (size_t index = 0; index < recipe.addresses.size(); ++index) {
        if (index > 0 && index < recipe.datatypes.size()) part = layout_of(recipe.datatypes[index]);
        const int count = integers[index + 1];
        if (!part.is_run(count)) return false;
        const std::ptrdiff_t start = recipe.addresses[index] + *part.run_offset;
        if (end && start != *end) return false;
        end = start + part_bytes(count);
      }
      return true;
    }
    default: return false;
  }
}

}  // namespace

size_t type_bytes(MPI_Datatype datatype) {
  MPI_Count bytes = 0;
  require_success(PMPI_Type_size_x(datatype, &bytes));
  return static_cast<size_t>(bytes);
}

std::ptrdiff_t type_extent(MPI_Datatype datatype) {
  MPI_Count lower_bound = 0;
  MPI_Count extent = 0;
  require_success(PMPI_Type_get_extent_x(datatype, &lower_bound, &extent));
  return static_cast<std::ptrdiff_t>(extent);
}

int combiner_of(MPI_Datatype datatype) {
  int integers = 0;
  int addresses = 0;
  int datatypes = 0;
  int combiner = 0;
  require_success(PMPI_Type_get_envelope(datatype, &integers, &addresses, &datatypes, &combiner));
  return combiner;
}

TypeLayout layout_of(MPI_Datatype datatype) {
  TypeLayout layout{type_bytes(datatype), type_extent(datatype), std::nullopt};
  MPI_Count first = 0;
  MPI_Count span = 0;
  require_success(PMPI_Type_get_true_extent_x(datatype, &first, &span));
  if (static_cast<size_t>(span) != layout.bytes) return layout;
  // A derived type can fill its span in any order.
  if (is_predefined(combiner_of(datatype)) || parts_adjoin(Recipe(datatype))) {
    layout.run_offset = first;
  }
  return layout;
}

}  // namespace tutti::mpi
