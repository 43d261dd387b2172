#include "tests/runtime/mpi/random_types.hpp"

#include <functional>
#include <numeric>

// Calls a constructor in one of its forms. `Count` and `Address` are that form's types.
#if MPI_VERSION >= 4
#define TUTTI_CONSTRUCT(routine, ...)               \
  if (is_large()) {                                 \
    using Count [[maybe_unused]] = MPI_Count;       \
    using Address [[maybe_unused]] = MPI_Count;     \
    routine##_c(__VA_ARGS__);                       \
  } else {                                          \
    TUTTI_CONSTRUCT_WITH_INTS(routine, __VA_ARGS__) \
  }
#else
#define TUTTI_CONSTRUCT TUTTI_CONSTRUCT_WITH_INTS
#endif
#define TUTTI_CONSTRUCT_WITH_INTS(routine, ...) \
  {                                             \
    using Count [[maybe_unused]] = int;         \
    using Address [[maybe_unused]] = MPI_Aint;  \
    routine(__VA_ARGS__);                       \
  }

namespace tutti::test {
namespace {

// Never null, which an MPI may refuse even for no entries.
template <class Integer>
std::vector<Integer> as(const std::vector<int>& values) {
  std::vector<Integer> converted(values.begin(), values.end());
  converted.push_back(0);
  return converted;
}

std::string text(const std::vector<int>& values) {
  std::string all = "[";
  for (const int value : values) all += std::to_string(value) + " ";
  return all + "]";
}

MappedType plain(MPI_Datatype handle, size_t bytes) {
  MappedType type{handle, std::vector<std::ptrdiff_t>(bytes), "bytes" + std::to_string(bytes)};
  std::iota(type.map.begin(), type.map.end(), 0);
  return type;
}

template <class Value>
MappedType pair(MPI_Datatype handle) {
  struct Pair {
    Value value;
    int index;
  };
  MappedType type = plain(handle, sizeof(Value));
  type.add(plain(MPI_INT, sizeof(int)), offsetof(Pair, index), 1);
  type.recipe += "+int";
  return type;
}

// Adds, in the order of memory, the array's elements that `has(dimension, index)` in each
// dimension.
void add_elements(MappedType& type, const MappedType& part, const std::vector<int>& sizes,
                  int order, const std::function<bool(size_t, int)>& has) {
  const int total = std::reduce(sizes.begin(), sizes.end(), 1, std::multiplies());
  for (int element = 0; element < total; ++element) {
    bool is_chosen = true;
    int rest = element;
    for (size_t step = 0; step < sizes.size(); ++step) {
      const size_t dimension = order == MPI_ORDER_FORTRAN ? step : sizes.size() - 1 - step;
      is_chosen = is_chosen && has(dimension, rest % sizes[dimension]);
      rest /= sizes[dimension];
    }
    if (is_chosen) type.add(part, element * part.extent(), 1);
  }
}

}  // namespace

std::ptrdiff_t MappedType::extent() const {
  MPI_Aint lower = 0;
  MPI_Aint distance = 0;
  MPI_Type_get_extent(handle, &lower, &distance);
  return distance;
}

void MappedType::add(const MappedType& part, std::ptrdiff_t displacement, int64_t count) {
  for (int64_t element = 0; element < count; ++element, displacement += part.extent()) {
    for (const std::ptrdiff_t offset : part.map) map.push_back(displacement + offset);
  }
}

RandomTypes::~RandomTypes() {
  for (MPI_Datatype& handle : made_) MPI_Type_free(&handle);
}

MappedType RandomTypes::make(int depth) {
  if (depth == 0) return predefined();
  MappedType type;
  if (const int kind = between(0, 9); kind < 2) {
    type = structure(depth);
  } else {
    const MappedType part = make(depth - 1);
    // MPIs do not agree on arrays whose elements do not advance.
    const bool is_array = kind < 4 && part.extent() > 0 && part.map.size() < 200;
    if (is_array) type = kind == 2 ? subarray(part) : darray(part);
    if (!is_array) type = kind < 6 ? strided(part) : kind < 8 ? indexed(part) : wrapped(part);
    type.recipe += " of " + part.recipe;
  }
  MPI_Type_commit(&type.handle);
  made_.push_back(type.handle);
  return type;
}

std::vector<int> RandomTypes::several(int count, int least, int most) {
  std::vector<int> values(static_cast<size_t>(count));
  for (int& value : values) value = between(least, most);
  return values;
}

bool RandomTypes::is_large() {
  return between(0, 1) == 1;
}

MappedType RandomTypes::predefined() {
  MPI_Datatype handle = MPI_DATATYPE_NULL;
  switch (between(0, 9)) {
    case 0: return plain(MPI_CHAR, 1);
    case 1: return plain(MPI_SHORT, sizeof(short));
    case 2: return plain(MPI_INT, sizeof(int));
    case 3: return plain(MPI_LONG_DOUBLE, sizeof(long double));
    case 4: return pair<short>(MPI_SHORT_INT);
    case 5: return pair<double>(MPI_DOUBLE_INT);
    case 6: return pair<long double>(MPI_LONG_DOUBLE_INT);
    case 7: MPI_Type_create_f90_real(12, MPI_UNDEFINED, &handle); return plain(handle, 8);
    default: return plain(MPI_DOUBLE, sizeof(double));
  }
}

MappedType RandomTypes::strided(const MappedType& part) {
  const int count = part.map.size() < 40 && between(0, 5) == 0 ? between(60, 140) : between(0, 5);
  const int length = between(0, 8) == 0 ? 0 : between(1, 3);
  const bool in_bytes = between(0, 1) == 1;
  const int stride = in_bytes ? between(-100, 200) : between(-4, 6);
  MappedType type{.recipe = (in_bytes ? "hvector" : "vector") + text({count, length, stride})};
  if (in_bytes) {
    TUTTI_CONSTRUCT(MPI_Type_create_hvector, count, length, stride, part.handle, &type.handle)
  } else {
    TUTTI_CONSTRUCT(MPI_Type_vector, count, length, stride, part.handle, &type.handle)
  }
  for (std::ptrdiff_t block = 0; block < count; ++block) {
    type.add(part, block * stride * (in_bytes ? 1 : part.extent()), length);
  }
  return type;
}

MappedType RandomTypes::indexed(const MappedType& part) {
  const int count = between(0, 6);
  const bool in_bytes = between(0, 1) == 1;
  const bool has_one_length = between(0, 1) == 1;
  const int length = between(1, 3);
  const std::vector<int> lengths =
      has_one_length ? several(count, length, length) : several(count, 0, 3);
  std::vector<int> places = in_bytes ? several(count, -300, 600) : several(count, -6, 20);
  // Evenly spaced, and perhaps adjoining.
  if (const int step = between(-3, 4); step > 1) {
    for (int block = 0; block < count; ++block) places[block] = 1 + block * step;
  }
  MappedType type{.recipe = (in_bytes ? "hindexed" : "indexed") + text(lengths) + text(places)};
  if (has_one_length && in_bytes) {
    TUTTI_CONSTRUCT(MPI_Type_create_hindexed_block, count, length, as<Address>(places).data(),
                    part.handle, &type.handle)
  } else if (has_one_length) {
    TUTTI_CONSTRUCT(MPI_Type_create_indexed_block, count, length, as<Count>(places).data(),
                    part.handle, &type.handle)
  } else if (in_bytes) {
    TUTTI_CONSTRUCT(MPI_Type_create_hindexed, count, as<Count>(lengths).data(),
                    as<Address>(places).data(), part.handle, &type.handle)
  } else {
    TUTTI_CONSTRUCT(MPI_Type_indexed, count, as<Count>(lengths).data(), as<Count>(places).data(),
                    part.handle, &type.handle)
  }
  for (size_t block = 0; block < places.size(); ++block) {
    type.add(part, places[block] * (in_bytes ? 1 : part.extent()), lengths[block]);
  }
  return type;
}

MappedType RandomTypes::structure(int depth) {
  const int count = between(1, 4);
  const std::vector<int> lengths = several(count, 0, 3);
  std::vector<int> places = several(count, -200, 900);
  std::vector<MPI_Datatype> handles;
  MappedType type;
  for (size_t field = 0; field < places.size(); ++field) {
    const MappedType part = make(between(0, depth - 1));
    if (!type.map.empty() && between(0, 1) == 1)
      places[field] = static_cast<int>(type.map.back()) + 1;
    handles.push_back(part.handle);
    type.add(part, places[field], lengths[field]);
    type.recipe += part.recipe + ", ";
  }
  type.recipe = "struct" + text(lengths) + text(places) + "{" + type.recipe + "}";
  TUTTI_CONSTRUCT(MPI_Type_create_struct, count, as<Count>(lengths).data(),
                  as<Address>(places).data(), handles.data(), &type.handle)
  return type;
}

MappedType RandomTypes::subarray(const MappedType& part) {
  const int dimensions = between(1, 3);
  const int order = between(0, 1) == 1 ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
  const std::vector<int> sizes = several(dimensions, 1, 5);
  std::vector<int> lengths;
  std::vector<int> starts;
  for (const int size : sizes) {
    lengths.push_back(between(1, size));
    starts.push_back(between(0, size - lengths.back()));
  }
  MappedType type{.recipe =
                      "subarray" + text(sizes) + text(lengths) + text(starts) + text({order})};
  TUTTI_CONSTRUCT(MPI_Type_create_subarray, dimensions, as<Count>(sizes).data(),
                  as<Count>(lengths).data(), as<Count>(starts).data(), order, part.handle,
                  &type.handle)
  add_elements(type, part, sizes, order, [&](size_t dimension, int index) {
    return index >= starts[dimension] && index < starts[dimension] + lengths[dimension];
  });
  return type;
}

MappedType RandomTypes::darray(const MappedType& part) {
  const int dimensions = between(1, 3);
  const int order = between(0, 1) == 1 ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
  const std::vector<int> sizes = several(dimensions, 1, 9);
  std::vector<int> grid = several(dimensions, 1, 3);
  std::vector<int> distributions;
  std::vector<int> arguments;
  std::vector<int> blocks;
  std::vector<int> coordinates;
  int rank = 0;
  int ranks = 1;
  for (size_t index = 0; index < sizes.size(); ++index) {
    const int kind = between(0, 4);
    const bool is_default = kind == 0 || between(0, 1) == 1;
    if (kind == 0) grid[index] = 1;
    const int least = kind < 3 ? (sizes[index] + grid[index] - 1) / grid[index] : 1;
    blocks.push_back(least + (is_default ? 0 : between(0, 2)));
    arguments.push_back(is_default ? MPI_DISTRIBUTE_DFLT_DARG : blocks.back());
    distributions.push_back(kind == 0  ? MPI_DISTRIBUTE_NONE
                            : kind < 3 ? MPI_DISTRIBUTE_BLOCK
                                       : MPI_DISTRIBUTE_CYCLIC);
    coordinates.push_back(between(0, grid[index] - 1));
    rank = rank * grid[index] + coordinates.back();
    ranks *= grid[index];
  }
  MappedType type{.recipe = "darray" + text(sizes) + text(distributions) + text(arguments) +
                            text(grid) + text({rank, order})};
  TUTTI_CONSTRUCT(MPI_Type_create_darray, ranks, rank, dimensions, as<Count>(sizes).data(),
                  distributions.data(), arguments.data(), grid.data(), order, part.handle,
                  &type.handle)
  add_elements(type, part, sizes, order, [&](size_t dimension, int index) {
    return index / blocks[dimension] % grid[dimension] == coordinates[dimension];
  });
  return type;
}

MappedType RandomTypes::wrapped(const MappedType& part) {
  MappedType type;
  int count = 1;
  if (const int kind = between(0, 3); kind == 0) {
    type.recipe = "dup";
    MPI_Type_dup(part.handle, &type.handle);
  } else if (kind == 1) {
    count = between(0, 4);
    type.recipe = "contiguous" + text({count});
    TUTTI_CONSTRUCT(MPI_Type_contiguous, count, part.handle, &type.handle)
  } else {
    const int lower = between(-16, 16);
    const int extent = kind == 2 ? between(-60, 200) : static_cast<int>(part.map.size());
    type.recipe = "resized" + text({lower, extent});
    TUTTI_CONSTRUCT(MPI_Type_create_resized, part.handle, lower, extent, &type.handle)
  }
  type.add(part, 0, count);
  return type;
}

}  // namespace tutti::test
