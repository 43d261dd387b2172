#include "tests/end_to_end/scenarios/typed_blocks.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace tutti::test {
namespace {

constexpr MPI_Aint kGuardBytes = 73;

// Frees `inner`.
MPI_Datatype resized(MPI_Datatype inner, MPI_Aint extent) {
  MPI_Datatype outer = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(inner, 0, extent, &outer);
  MPI_Type_free(&inner);
  return outer;
}

MPI_Datatype construct(Element element, const std::vector<MPI_Aint>& offsets) {
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  const int length = 4;
  switch (element) {
    case Element::kCharacter: MPI_Type_dup(MPI_CHAR, &datatype); break;
    case Element::kContiguous:
    case Element::kPadded:
    case Element::kDescending: MPI_Type_contiguous(length, MPI_CHAR, &datatype); break;
    case Element::kShifted:
      MPI_Type_create_hindexed(1, &length, offsets.data(), MPI_CHAR, &datatype);
      break;
    case Element::kJoinedStruct:
    case Element::kSwappedStruct: {
      const int lengths[] = {2, 2};
      const MPI_Aint starts[] = {offsets[0], offsets[2]};
      const MPI_Datatype members[] = {MPI_CHAR, MPI_CHAR};
      MPI_Type_create_struct(2, lengths, starts, members, &datatype);
      break;
    }
    case Element::kJoinedVector: MPI_Type_vector(2, 2, 2, MPI_CHAR, &datatype); break;
    case Element::kReversedVector:
      MPI_Type_create_hvector(2, 2, offsets[2], MPI_CHAR, &datatype);
      break;
    case Element::kStrided:
    case Element::kColumn:
      MPI_Type_vector(length, 1, static_cast<int>(offsets[1]), MPI_CHAR, &datatype);
      break;
  }
  return datatype;
}

}  // namespace

TypedBlocks::Spread TypedBlocks::spread_of(Element element, int columns) {
  const MPI_Aint row = columns;
  switch (element) {
    case Element::kCharacter: return {element, {0}, 1};
    case Element::kShifted: return {element, {3, 4, 5, 6}, 4};
    case Element::kPadded: return {element, {0, 1, 2, 3}, 6};
    case Element::kDescending: return {element, {0, 1, 2, 3}, -4};
    case Element::kSwappedStruct: return {element, {2, 3, 0, 1}, 4};
    case Element::kReversedVector: return {element, {0, 1, -2, -1}, 4};
    case Element::kStrided: return {element, {0, 2, 4, 6}, 7};
    case Element::kColumn: return {element, {0, row, 2 * row, 3 * row}, 1};
    default: return {element, {0, 1, 2, 3}, 4};
  }
}

TypedBlocks::TypedBlocks(const std::vector<int>& sizes, Placing placing, Element element,
                         bool from_bottom)
    : from_bottom_(from_bottom), displacements_(sizes.size()), starts_(sizes.size()) {
  const auto blocks = static_cast<int>(sizes.size());
  const int columns = std::reduce(sizes.begin(), sizes.end()) / 4 + 3 * blocks;
  const bool mixed = placing == Placing::kMixed && element != Element::kCharacter;
  for (int block = 0; block < blocks; ++block) {
    const int own = static_cast<int>(element) + (mixed ? block : 0);
    spreads_.push_back(spread_of(static_cast<Element>(own % kElements), columns));
    counts_.push_back(sizes[block] / static_cast<int>(spreads_.back().offsets.size()));
  }
  // No byte of a block is further than this from the block's start.
  const auto reach = [&](int block) {
    const Spread& spread = spreads_[block];
    return counts_[block] * std::abs(spread.extent) + std::ranges::max(spread.offsets) + 3;
  };

  MPI_Aint next = placing == Placing::kEndToEnd ? 0 : -columns / 2;
  for (int step = 0; step < blocks; ++step) {
    const int block = placing == Placing::kEndToEnd ? step : (blocks + 1 - step) % blocks;
    if (mixed) next += reach(block);
    displacements_[block] = static_cast<int>(next);
    starts_[block] = mixed ? next : next * spreads_[block].extent;
    next += mixed ? reach(block) : counts_[block];
    if (placing != Placing::kEndToEnd) next += step % 3;
  }

  MPI_Aint end = 0;
  for (int block = 0; block < blocks; ++block) {
    origin_ = std::max(origin_, reach(block) - starts_[block] + kGuardBytes);
    end = std::max(end, starts_[block] + reach(block) + kGuardBytes);
  }
  expected_ = memory_ = Bytes(origin_ + end, std::byte{0xA5});
  for (const Spread& spread : spreads_) datatypes_.push_back(make_datatype(spread));
}

TypedBlocks::~TypedBlocks() {
  for (MPI_Datatype& datatype : datatypes_) {
    if (datatype != MPI_CHAR) MPI_Type_free(&datatype);
  }
}

MPI_Datatype TypedBlocks::make_datatype(const Spread& spread) const {
  if (spread.element == Element::kCharacter && !from_bottom_) return MPI_CHAR;
  MPI_Datatype datatype = construct(spread.element, spread.offsets);
  if (from_bottom_) {
    const int one = 1;
    MPI_Aint address = 0;
    MPI_Get_address(memory_.data() + origin_, &address);
    MPI_Datatype relative = datatype;
    MPI_Type_create_hindexed(1, &one, &address, relative, &datatype);
    MPI_Type_free(&relative);
  }
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  MPI_Type_get_extent(datatype, &lower_bound, &extent);
  if (extent != spread.extent) datatype = resized(datatype, spread.extent);
  MPI_Type_commit(&datatype);
  return datatype;
}

void TypedBlocks::fill(int block, const Bytes& contents) {
  write(memory_, block, contents);
  await(block, contents);
}

void TypedBlocks::await(int block, const Bytes& contents) {
  write(expected_, block, contents);
}

void TypedBlocks::write(Bytes& memory, int block, const Bytes& contents) const {
  const Spread& spread = spreads_[block];
  auto next = contents.begin();
  for (MPI_Aint start = origin_ + starts_[block]; next != contents.end(); start += spread.extent) {
    for (const MPI_Aint offset : spread.offsets) memory.at(start + offset) = *next++;
  }
}

}  // namespace tutti::test
