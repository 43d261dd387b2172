// A member's itinerary as the card's steps. It is planned for the first round's slices, so in the
// last round some pieces are short or empty.
#include <algorithm>

#include "runtime/card/exchange/program.hpp"

namespace tutti::card {

Program Programmer::timed(const Workspace& space, uint32_t round, uint32_t stage) const {
  using namespace hls::exchange_step;
  const IrregularPlan& plan = *space.slicing().plan;
  const irregular::Itinerary& itinerary = plan.itineraries[stage];
  const SwitchedFabric* const tree = card_.topology().switched();
  const bool names_routes = tree != nullptr && tree->routing() == Routing::kSteps;
  Program program{.steps = {},
                  .arrivals = itinerary.arrivals,
                  .lands_in_relay_room = plan.is_relayed() && stage == 0};
  for (const irregular::Move& move : itinerary.moves) {
    const irregular::Piece& piece = move.piece;
    const auto [from, to] = piece.block;
    const auto offset = static_cast<uint32_t>(piece.offset);
    const auto relay_place = static_cast<uint32_t>(
        plan.is_relayed() ? plan.relay_places[stage][program.steps.size()] : 0);
    const Extent source{
        stage == 0 ? space.outgoing(round, to).word + offset : space.relay_room() + relay_place,
        std::min(plan.packing.bytes(from, to, round, offset), piece.size * card_.word_bytes())};
    const uint32_t position =
        program.lands_in_relay_room ? relay_place : space.position(from, to) + offset;
    hls::ExchangeStep one = step(piece.leg.to, source, position);
    one.peer |= static_cast<uint32_t>(kWaits.put(move.waits) | kRelayed.put(move.is_cue()));
    if (names_routes && !move.is_cue()) {
      one.peer |= static_cast<uint32_t>(hls::peer::kNode.put(hls::node::kY.put(piece.path + 1)));
    }
    program.steps.push_back(one);
  }
  return program;
}

}  // namespace tutti::card
