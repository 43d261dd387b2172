// Extents are asked of the host MPI and never worked out, since its rules of padding are its own.
#include "runtime/mpi/types/decoder.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/types/recipe.hpp"

namespace tutti::mpi {
namespace {

Bounds bounds_of(MPI_Datatype datatype) {
  MPI_Count lower = 0;
  MPI_Count extent = 0;
  require_success(PMPI_Type_get_extent_x(datatype, &lower, &extent));
  return {static_cast<std::ptrdiff_t>(lower), static_cast<std::ptrdiff_t>(extent)};
}

Bounds true_bounds_of(MPI_Datatype datatype) {
  MPI_Count lower = 0;
  MPI_Count extent = 0;
  require_success(PMPI_Type_get_true_extent_x(datatype, &lower, &extent));
  return {static_cast<std::ptrdiff_t>(lower), static_cast<std::ptrdiff_t>(extent)};
}

size_t size_of(MPI_Datatype datatype) {
  MPI_Count bytes = 0;
  require_success(PMPI_Type_size_x(datatype, &bytes));
  return static_cast<size_t>(bytes);
}

// One element.
Layout decode(MPI_Datatype datatype);

// What a constructor builds from.
struct Element {
  static Element of(MPI_Datatype datatype) {
    return {decode(datatype), bounds_of(datatype).extent};
  }

  Layout block(int64_t length) const {
    return layout.repeated(static_cast<size_t>(length), extent);
  }

  Layout layout;
  std::ptrdiff_t extent;
};

// A value, perhaps a gap, and an index.
Layout decode_pair(MPI_Datatype datatype, size_t index_bytes) {
  const std::ptrdiff_t end = true_bounds_of(datatype).extent;
  LayoutBuilder pair;
  pair.append(Layout::run(size_of(datatype) - index_bytes));
  pair.append(Layout::run(index_bytes).shifted(end - static_cast<std::ptrdiff_t>(index_bytes)));
  return std::move(pair).finish();
}

Layout decode_vector(Recipe& recipe, const Element& element) {
  const auto shape = recipe.counts(2);
  const std::ptrdiff_t stride = recipe.combiner() == MPI_COMBINER_VECTOR
                                    ? recipe.counts(1)[0] * element.extent
                                    : recipe.addresses(1)[0];
  return element.block(shape[1]).repeated(static_cast<size_t>(shape[0]), stride);
}

Layout decode_indexed(Recipe& recipe, const Element& element) {
  const int combiner = recipe.combiner();
  const bool has_one_length =
      combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
  const bool in_extents =
      combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_INDEXED;
  const int64_t count = recipe.counts(1)[0];
  const auto lengths = recipe.counts(has_one_length ? 1 : count);
  const auto places = in_extents ? recipe.counts(count) : recipe.addresses(count);

  LayoutBuilder blocks;
  Layout block;
  for (size_t index = 0; index < places.size(); ++index) {
    // Equal blocks share their tree.
    if (index == 0 || (!has_one_length && lengths[index] != lengths[index - 1])) {
      block = element.block(lengths[index]);
    }
    blocks.append(block.shifted(places[index] * (in_extents ? element.extent : 1)));
  }
  return std::move(blocks).finish();
}

Layout decode_struct(Recipe& recipe) {
  const int64_t count = recipe.counts(1)[0];
  const auto lengths = recipe.counts(count);
  const auto places = recipe.addresses(count);
  std::unordered_map<MPI_Datatype, Element> known;
  LayoutBuilder fields;
  for (size_t index = 0; index < places.size(); ++index) {
    if (lengths[index] == 0) continue;
    MPI_Datatype datatype = recipe.datatypes()[index];
    if (!known.contains(datatype)) known.emplace(datatype, Element::of(datatype));
    fields.append(known.at(datatype).block(lengths[index]).shifted(places[index]));
  }
  return std::move(fields).finish();
}

// `select(dimension, row)` takes that dimension's share of the rows within it.
template <class Select>
Layout decode_array(Element row, std::span<const int64_t> sizes, int64_t order,
                    const Select& select) {
  for (size_t step = 0; step < sizes.size(); ++step) {
    const size_t dimension = order == MPI_ORDER_C ? sizes.size() - 1 - step : step;
    row = {select(dimension, row), row.extent * sizes[dimension]};
  }
  return row.layout;
}

Layout decode_subarray(Recipe& recipe, const Element& element) {
  const int64_t dimensions = recipe.integers(1)[0];
  const auto sizes = recipe.counts(dimensions);
  const auto lengths = recipe.counts(dimensions);
  const auto starts = recipe.counts(dimensions);
  return decode_array(element, sizes, recipe.integers(1)[0], [&](size_t index, const Element& row) {
    return row.block(lengths[index]).shifted(starts[index] * row.extent);
  });
}

// Of `size` rows dealt in blocks of `length`, those from `first` on, once in each `period`.
Layout deal(const Element& row, int64_t size, int64_t length, int64_t first, int64_t period) {
  if (first >= size) return {};
  const int64_t whole = (size - first + period - length) / period;
  const int64_t rest = first + whole * period;
  LayoutBuilder share;
  share.append(row.block(length)
                   .repeated(static_cast<size_t>(whole), period * row.extent)
                   .shifted(first * row.extent));
  if (rest < size) share.append(row.block(size - rest).shifted(rest * row.extent));
  return std::move(share).finish();
}

Layout decode_darray(Recipe& recipe, const Element& element) {
  const auto head = recipe.integers(3);
  const int64_t rank = head[1];
  const int64_t dimensions = head[2];
  const auto sizes = recipe.counts(dimensions);
  const auto distributions = recipe.integers(dimensions);
  const auto arguments = recipe.integers(dimensions);
  const auto grid = recipe.integers(dimensions);
  return decode_array(element, sizes, recipe.integers(1)[0], [&](size_t index, const Element& row) {
    if (distributions[index] == MPI_DISTRIBUTE_NONE) return row.block(sizes[index]);
    // The grid of processes is in row-major order, whatever the array's.
    int64_t coordinate = rank;
    for (size_t inner = index + 1; inner < grid.size(); ++inner) coordinate /= grid[inner];
    coordinate %= grid[index];
    int64_t length = arguments[index];
    if (length == MPI_DISTRIBUTE_DFLT_DARG) {
      const bool is_cyclic = distributions[index] == MPI_DISTRIBUTE_CYCLIC;
      length = is_cyclic ? 1 : (sizes[index] + grid[index] - 1) / grid[index];
    }
    return deal(row, sizes[index], length, coordinate * length, grid[index] * length);
  });
}

Layout decode_derived(MPI_Datatype datatype) {
  Recipe recipe(datatype);
  if (recipe.combiner() == MPI_COMBINER_STRUCT) return decode_struct(recipe);
#if MPI_VERSION > 4 || (MPI_VERSION == 4 && MPI_SUBVERSION >= 1)
  if (recipe.combiner() == MPI_COMBINER_VALUE_INDEX) {
    return decode_pair(datatype, size_of(recipe.datatypes()[1]));
  }
#endif
  if (recipe.datatypes().empty()) throw std::runtime_error("a datatype has an unknown constructor");
  const Element element = Element::of(recipe.datatypes()[0]);
  switch (recipe.combiner()) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED: return element.layout;
    case MPI_COMBINER_CONTIGUOUS: return element.block(recipe.counts(1)[0]);
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR: return decode_vector(recipe, element);
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK: return decode_indexed(recipe, element);
    case MPI_COMBINER_SUBARRAY: return decode_subarray(recipe, element);
    case MPI_COMBINER_DARRAY: return decode_darray(recipe, element);
    default: throw std::runtime_error("a datatype has an unknown constructor");
  }
}

Layout decode(MPI_Datatype datatype) {
  const size_t bytes = size_of(datatype);
  if (bytes == 0) return {};
  if (is_predefined(combiner_of(datatype))) {
    const bool has_gap = std::cmp_not_equal(true_bounds_of(datatype).extent, bytes);
    return has_gap ? decode_pair(datatype, sizeof(int)) : Layout::run(bytes);
  }
  Layout layout = decode_derived(datatype);
  if (layout.bytes() != bytes) {
    throw std::runtime_error("a datatype's size is not what its constructor's arguments give");
  }
  return layout;
}

}  // namespace

std::shared_ptr<Datatype> decode_datatype(MPI_Datatype handle) {
  const Layout element = decode(handle);
  auto type = std::make_shared<Datatype>();
  type->bytes = element.bytes();
  type->bounds = bounds_of(handle);
  type->true_bounds = true_bounds_of(handle);
  type->elements = element.repeated(2, type->bounds.extent);
  type->element_is_run = element.is_run();
  type->is_dense = type->elements.is_run();
  return type;
}

}  // namespace tutti::mpi
