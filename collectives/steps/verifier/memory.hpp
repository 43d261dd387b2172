// One rank's buffers of symbols, which know what the messages in flight are using. Throws Fault.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "collectives/steps/verifier/meaning.hpp"

namespace tutti::steps {

class SymbolicMemory {
 public:
  SymbolicMemory(const Meaning& meaning, size_t scratch);

  std::vector<Symbol> read(Range range);
  void write(Range range, std::span<const Symbol> values);

  std::vector<Symbol> begin_send(Range range);
  void end_send(Range range);
  void begin_receive(Range range);
  void end_receive(Range range, std::span<const Symbol> values);

  const Symbol& result(size_t index) const;

 private:
  struct Cell {
    Symbol value;
    uint32_t sends = 0;
    bool receiving = false;
    bool constant = false;
  };

  std::span<Cell> cells(Range range);
  std::span<Cell> writable(Range range);

  std::array<std::vector<Cell>, 3> spaces_;
};

}  // namespace tutti::steps
