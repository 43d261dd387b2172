#include "collectives/steps/spreading.hpp"

#include <algorithm>

#include "collectives/steps/binomial_tree.hpp"
#include "collectives/steps/hypercube.hpp"

namespace tutti::steps {
namespace {

// Sends and receives between places, unless the receiver began with the pieces.
class Spreader {
 public:
  Spreader(const Problem& problem, Writer& list, Holding holding)
      : problem_(problem), list_(list), holding_(holding) {}

  void send(uint32_t to, Subtree pieces, Range from) {
    if (!holds(to, pieces)) list_.send(problem_.rank_at(to), from);
  }
  void receive(uint32_t from, Subtree pieces, Range into) {
    if (!holds(problem_.place(), pieces)) list_.receive(problem_.rank_at(from), into);
  }

 private:
  bool holds(uint32_t place, Subtree pieces) const {
    if (holding_ == Holding::kOwnPiece) return false;
    return pieces.first >= place && pieces.end <= BinomialTree(problem_.ranks, place).own.end;
  }

  const Problem& problem_;
  Writer& list_;
  Holding holding_;
};

}  // namespace

void scatter_pieces(const Problem& problem, Writer& list, const Pieces& pieces) {
  const BinomialTree tree(problem.ranks, problem.place());
  if (problem.place() != 0) {
    list.receive(problem.rank_at(tree.parent), joined(pieces, tree.own.first, tree.own.end));
  }
  for (auto child = tree.children.rbegin(); child != tree.children.rend(); ++child) {
    list.send(problem.rank_at(child->first), joined(pieces, child->first, child->end));
  }
}

void spread_by_doubling(const Problem& problem, Writer& list, const Pieces& pieces,
                        Holding holding) {
  // The root holds everything, so it would be wasted if it sat out.
  const Hypercube cube(problem.ranks, problem.place(), 0);
  Spreader spreader(problem, list, holding);
  const auto send = [&](uint32_t to, Subtree run) {
    spreader.send(to, run, joined(pieces, run.first, run.end));
  };
  const auto receive = [&](uint32_t from, Subtree run) {
    spreader.receive(from, run, joined(pieces, run.first, run.end));
  };
  const Subtree all{0, problem.ranks};

  if (cube.sits_out()) {
    send(cube.mate(), {problem.place(), problem.place() + 1});
    receive(cube.mate(), all);
    return;
  }
  if (cube.paired()) receive(cube.mate(), {cube.mate(), cube.mate() + 1});
  for (uint32_t span = 1; span < cube.corners(); span *= 2) {
    const auto run_of = [&](uint32_t corner) {
      const uint32_t first = corner / span * span;
      return Subtree{cube.first_rank(first), cube.first_rank(first + span)};
    };
    const uint32_t partner = cube.corner() ^ span;
    receive(cube.rank_at(partner), run_of(partner));
    send(cube.rank_at(partner), run_of(cube.corner()));
  }
  if (cube.paired()) send(cube.mate(), all);
}

size_t ring_lanes(const Problem& problem, const Pieces& pieces) {
  constexpr size_t kLeastLaneBytes = size_t{64} * 1024;
  constexpr size_t kMostLanes = 4;
  return std::clamp<size_t>(largest_count(pieces) * problem.element_bytes / kLeastLaneBytes, 1,
                            kMostLanes);
}

void spread_round_ring(const Problem& problem, Writer& list, const Pieces& pieces, Holding holding,
                       Range own) {
  const uint32_t places = problem.ranks;
  const uint32_t place = problem.place();
  const size_t lanes = ring_lanes(problem, pieces);
  Spreader spreader(problem, list, holding);
  for (uint32_t round = 0; round + 1 < places; ++round) {
    const uint32_t out = (place + places - round) % places;
    const uint32_t in = (out + places - 1) % places;
    for (size_t lane = 0; lane < lanes; ++lane) {
      spreader.receive((place + places - 1) % places, {in, in + 1},
                       piece(problem, pieces[in], lanes, lane));
      spreader.send((place + 1) % places, {out, out + 1},
                    piece(problem, round == 0 ? own : pieces[out], lanes, lane));
    }
    if (round == 0) list.copy(own, pieces[place]);
  }
  if (places == 1) list.copy(own, pieces[place]);
}

}  // namespace tutti::steps
