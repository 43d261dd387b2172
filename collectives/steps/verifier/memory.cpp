#include "collectives/steps/verifier/memory.hpp"

namespace tutti::steps {

SymbolicMemory::SymbolicMemory(const Meaning& meaning, size_t scratch) {
  auto& [source, destination, spare] = spaces_;
  for (const Symbol& value : meaning.source) source.push_back({.value = value, .constant = true});
  for (size_t index = 0; index < meaning.wanted.size(); ++index) {
    destination.push_back({.value = meaning.destination[index],
                           .constant = meaning.wanted[index].kind == Wanted::Kind::kUntouched});
  }
  spare.resize(scratch);
}

std::span<SymbolicMemory::Cell> SymbolicMemory::cells(Range range) {
  if (range.count == 0) return {};
  std::vector<Cell>& space = spaces_.at(static_cast<size_t>(range.space));
  if (range.offset > space.size() || range.count > space.size() - range.offset) {
    throw Fault("it leaves its buffer");
  }
  return std::span(space).subspan(range.offset, range.count);
}

std::span<SymbolicMemory::Cell> SymbolicMemory::writable(Range range) {
  for (const Cell& cell : cells(range)) {
    if (cell.constant) throw Fault("it writes what must stay as it is");
    if (cell.sends != 0) throw Fault("it writes what is being sent");
    if (cell.receiving) throw Fault("it writes what is being received");
  }
  return cells(range);
}

std::vector<Symbol> SymbolicMemory::read(Range range) {
  std::vector<Symbol> values;
  values.reserve(cells(range).size());
  for (const Cell& cell : cells(range)) {
    if (cell.receiving) throw Fault("it reads what is being received");
    if (cell.value.ranks.none()) throw Fault("it reads what is undefined");
    values.push_back(cell.value);
  }
  return values;
}

void SymbolicMemory::write(Range range, std::span<const Symbol> values) {
  if (values.size() != range.count) throw Fault("the sizes differ");
  auto value = values.begin();
  for (Cell& cell : writable(range)) cell.value = *value++;
}

std::vector<Symbol> SymbolicMemory::begin_send(Range range) {
  for (Cell& cell : cells(range)) ++cell.sends;
  return read(range);
}

void SymbolicMemory::end_send(Range range) {
  for (Cell& cell : cells(range)) --cell.sends;
}

void SymbolicMemory::begin_receive(Range range) {
  for (Cell& cell : writable(range)) cell.receiving = true;
}

void SymbolicMemory::end_receive(Range range, std::span<const Symbol> values) {
  for (Cell& cell : cells(range)) cell.receiving = false;
  write(range, values);
}

const Symbol& SymbolicMemory::result(size_t index) const {
  return spaces_[static_cast<size_t>(Space::kDestination)].at(index).value;
}

}  // namespace tutti::steps
