#include "collectives/steps/folding.hpp"

#include <algorithm>

#include "collectives/steps/spreading.hpp"

namespace tutti::steps {

void fold_in_order(Writer& list, bool own_is_lower, Range own, Range other, Range into) {
  list.fold(own_is_lower ? own : other, own_is_lower ? other : own, into);
}

Range fold_pairs(Writer& list, const Hypercube& cube, Range input, Range spare, Range result) {
  if (!cube.paired()) return input;
  if (cube.sits_out()) {
    list.send(cube.mate(), input);
    return {};
  }
  list.receive(cube.mate(), spare);
  fold_in_order(list, cube.mate() % 2 == 1, input, spare, result);
  return result;
}

void fold_by_doubling(const Problem& problem, Writer& list, Range input, Range result,
                      uint32_t radix) {
  const Hypercube cube(problem.ranks, problem.rank);
  if (cube.sits_out()) {
    list.send(cube.mate(), input);
    list.receive(cube.mate(), result);
    return;
  }
  Pieces spares;
  for (uint32_t count = 1; count < std::min(radix, cube.corners()); ++count) {
    spares.push_back(list.scratch(input.count));
  }
  Range own = cube.paired() ? fold_pairs(list, cube, input, spares[0], result) : input;
  for (uint32_t span = 1; span < cube.corners(); span *= radix) {
    const uint32_t members = std::min(radix, cube.corners() / span);
    const uint32_t digit = cube.corner() / span % members;
    Pieces operands(members, own);
    for (uint32_t step = 1; step < members; ++step) {
      const uint32_t partner = cube.rank_at(cube.corner() ^ step * span);
      operands[digit ^ step] = spares[step - 1];
      list.receive(partner, spares[step - 1]);
      list.send(partner, own);
    }
    // Until the last fold the result may still hold this rank's operand.
    const Range running = operands[digit == 0 ? 1 : 0];
    for (uint32_t member = 1; member < members; ++member) {
      list.fold(member == 1 ? operands[0] : running, operands[member],
                member + 1 == members ? result : running);
    }
    own = result;
  }
  list.copy(own, result);
  if (cube.paired()) list.send(cube.mate(), result);
}

std::vector<Halving> fold_by_halving(const Problem& problem, Writer& list, const Hypercube& cube,
                                     Range result) {
  if (cube.sits_out()) {
    list.send(cube.mate(), problem.input());
    return {};
  }
  const size_t half =
      std::max(piece(problem, result, 2, 0).count, piece(problem, result, 2, 1).count);
  const Range spare = list.scratch(cube.paired() ? result.count : half);
  Range own = fold_pairs(list, cube, problem.input(), spare, result);

  std::vector<Halving> rounds;
  Range kept = result;
  for (uint32_t span = 1; span < cube.corners(); span *= 2) {
    const bool lower = (cube.corner() & span) == 0;
    const Range given = piece(problem, kept, 2, lower ? 1 : 0);
    kept = piece(problem, kept, 2, lower ? 0 : 1);
    rounds.push_back({cube.corner() ^ span, kept, given});
    const auto of_own = [&](Range part) {
      return own.part(part.offset - result.offset, part.count);
    };
    const uint32_t partner = cube.rank_at(rounds.back().partner);
    list.receive(partner, spare.first(kept.count));
    list.send(partner, of_own(given));
    fold_in_order(list, lower, of_own(kept), spare.first(kept.count), kept);
    own = result;
  }
  list.copy(own, result);
  return rounds;
}

void fold_round_ring(const Problem& problem, Writer& list, const Pieces& inputs, Range result) {
  if (problem.ranks == 1) return list.copy(inputs[0], result);
  const size_t lanes = ring_lanes(problem, inputs);
  // Two for each lane: one is being sent while the other is received into.
  const size_t room = largest_count(inputs) / lanes + 2 * problem.grain;
  Pieces spares;
  for (size_t count = 0; count < 2 * lanes; ++count) spares.push_back(list.scratch(room));
  const auto own = [&](uint32_t round, size_t lane) {
    return piece(problem, inputs[problem.before(round + 1)], lanes, lane);
  };
  const auto partial = [&](uint32_t round, size_t lane) {
    return spares[2 * lane + round % 2].first(own(round, lane).count);
  };

  for (uint32_t round = 0; round + 1 < problem.ranks; ++round) {
    for (size_t lane = 0; lane < lanes; ++lane) {
      const Range sum = partial(round, lane);
      if (round != 0) list.fold(sum, own(round, lane), sum);
      list.send(problem.after(1), round == 0 ? own(round, lane) : sum);
      list.receive(problem.before(1), partial(round + 1, lane));
    }
  }
  const uint32_t last = problem.ranks - 1;
  for (size_t lane = 0; lane < lanes; ++lane) {
    list.fold(partial(last, lane), own(last, lane), piece(problem, result, lanes, lane));
  }
}

void fold_along_chain(const Problem& problem, Writer& list, std::optional<uint32_t> previous,
                      std::optional<uint32_t> next, std::optional<Range> result) {
  constexpr size_t kReceivesAhead = 4;
  const Pieces inputs = segments(problem, problem.input());
  // Twice as many as are awaited, so that a spare's last send is long over when it is reused.
  Pieces spares;
  while (previous && spares.size() < std::min(2 * kReceivesAhead, inputs.size())) {
    spares.push_back(list.scratch(largest_count(inputs)));
  }
  const auto spare = [&](size_t index) {
    return spares[index % spares.size()].first(inputs[index].count);
  };

  size_t asked = 0;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const std::optional<Range> place =
        result ? std::optional(piece(problem, *result, inputs.size(), index)) : std::nullopt;
    Range sum = inputs[index];
    if (previous) {
      for (; asked < std::min(index + kReceivesAhead, inputs.size()); ++asked) {
        list.receive(*previous, spare(asked));
      }
      sum = place.value_or(spare(index));
      list.fold(spare(index), inputs[index], sum);
    }
    if (next) list.send(*next, sum);
    if (place) list.copy(sum, *place);
  }
}

}  // namespace tutti::steps
