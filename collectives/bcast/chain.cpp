// A pipeline: each rank passes each segment to the next as soon as it has it.
//
// Source:  Folklore; Open MPI's pipeline is one.
// Suits:   The longest vectors: it moves the vector once, after p - 1 rounds to fill.
// Ranks:   Any number, alike.
// Scratch: None.
#include <algorithm>

#include "collectives/steps/algorithms.hpp"
#include "collectives/steps/pieces.hpp"

namespace tutti::steps {

void bcast_chain(const Problem& problem, Writer& list) {
  constexpr size_t kReceivesAhead = 8;
  const Pieces pieces = segments(problem, problem.output());
  size_t asked = problem.place() == 0 ? pieces.size() : 0;
  for (size_t index = 0; index < pieces.size(); ++index) {
    for (; asked < std::min(index + kReceivesAhead, pieces.size()); ++asked) {
      list.receive(problem.before(1), pieces[asked]);
    }
    if (problem.place() + 1 < problem.ranks) list.send(problem.after(1), pieces[index]);
  }
}

}  // namespace tutti::steps
