// Routes an h-relation by two total exchanges: packet k of the block from i to j goes by way of
// member (i + j + k) mod p.
//
// Source:  In the manner of Rao et al., with dealing in place of their random choices.
// Suits:   Networks on which only an even exchange is fast. Everything crosses the network twice.
// Cost:    In each stage a pair carries at most h / p + (p - 1) / 2 packets.
#include <algorithm>

#include "collectives/irregular/methods.hpp"

namespace tutti::irregular {
namespace {

// A relay's packets are taken to be neighbours in the block, so that they make one piece.
Stage deal(const Matrix& matrix, uint64_t grain) {
  const uint32_t members = matrix.members();
  Stage pieces;
  for (uint32_t from = 0; from < members; ++from) {
    for (uint32_t to = 0; to < members; ++to) {
      const uint64_t size = from == to ? 0 : matrix.at(from, to);
      const uint64_t packets = divide_up(size, grain);
      uint64_t offset = 0;
      for (uint32_t turn = 0; offset < size; ++turn) {
        const uint64_t share = std::min(size - offset, divide_up(packets - turn, members) * grain);
        pieces.push_back({{from, to}, {from, (from + to + turn) % members}, offset, share});
        offset += share;
      }
    }
  }
  return pieces;
}

// Times the legs as fixed shifts.
Stage total_exchange(Stage stage, uint32_t members) {
  sort_by(stage,
          [&](const Piece& piece) { return (piece.leg.to + members - piece.leg.from) % members; });
  std::vector<uint64_t> sender_free(members);
  std::vector<uint64_t> receiver_free(members);
  for (Piece& piece : stage) {
    piece.start = std::max(sender_free[piece.leg.from], receiver_free[piece.leg.to]);
    sender_free[piece.leg.from] = receiver_free[piece.leg.to] = piece.end();
  }
  sort_by_start(stage);
  return stage;
}

}  // namespace

Timetable two_stage(const Matrix& matrix, uint64_t grain) {
  Stage inward = deal(matrix, grain);
  Stage outward = inward;
  for (Piece& piece : outward) piece.leg = {piece.leg.to, piece.block.to};
  return {total_exchange(std::move(inward), matrix.members()),
          total_exchange(std::move(outward), matrix.members())};
}

}  // namespace tutti::irregular
