#include "runtime/card/exchange/irregular_plan.hpp"

#include <algorithm>
#include <utility>

#include "collectives/irregular/planner.hpp"
#include "runtime/card/exchange/workspace.hpp"

namespace tutti::card {
namespace {

using irregular::Matrix;

// Enough for a program that goes back and forth between a few layouts.
constexpr size_t kRecentPlans = 4;
// Of a new matrix, in a group whose matrices have come again so far.
constexpr uint64_t kExpectedCalls = 32;
constexpr uint64_t kMostRelayBytes = uint64_t{9} << 19U;

// With several rounds every member stages its arrivals, so all blocks count.
uint32_t rounds_for(const ExchangeForm& form, const Census& census, const Matrix& bytes) {
  const bool relays_too_much =
      form.method == ExchangeMethod::kTwoStage && bytes.total() / census.members > kMostRelayBytes;
  if (!census.anyone(kWantsRounds) && !relays_too_much) return 1;
  uint64_t most = 0;
  for (uint32_t member = 0; member < census.members; ++member) {
    const uint64_t sent = form.kind == CollectiveKind::kAllgather ? 0 : bytes.sent_by(member);
    most = std::max(most, sent + bytes.received_by(member) + bytes.at(member, member));
  }
  return rounds_to_stage(most);
}

// A relay keeps its pieces end to end, in the order of the first stage. No wait cuts them.
void place_relayed_pieces(const irregular::Stage& first, uint32_t rank, IrregularPlan& plan) {
  std::vector<uint64_t> filled(plan.census.members);
  Matrix kept(plan.census.members);
  plan.relay_places.resize(2);
  for (const irregular::Piece& piece : first) {
    uint64_t& place = filled[piece.leg.to];
    if (piece.leg.from == rank) plan.relay_places[0].push_back(place);
    if (piece.leg.to == rank) kept.at(piece.block.from, piece.block.to) = place;
    place += piece.size;
  }
  for (const irregular::Move& move : plan.itineraries[1].moves) {
    plan.relay_places[1].push_back(kept.at(move.piece.block.from, move.piece.block.to));
  }
  plan.relay_words = filled[rank];
}

void add_timetable(ExchangeMethod method, const irregular::Paths& paths, uint32_t rank,
                   IrregularPlan& plan) {
  const irregular::Timetable timetable = irregular::plan(method, plan.packing.slices(), paths);
  for (const irregular::Stage& stage : timetable) {
    plan.itineraries.push_back(
        irregular::itinerary(stage, plan.census.members, irregular::pace_of(method, paths), rank));
  }
  if (timetable.size() == 2) place_relayed_pieces(timetable.front(), rank, plan);
}

}  // namespace

uint32_t IrregularPlan::most_moves() const {
  uint32_t most = 0;
  for (const irregular::Itinerary& one : itineraries) {
    most = std::max({most, static_cast<uint32_t>(one.moves.size()), one.arrivals});
  }
  return most;
}

IrregularPlans::Plan IrregularPlans::last(const ExchangeForm& form) const {
  return proposes_last_ && recent_.front()->form == form ? recent_.front() : nullptr;
}

void IrregularPlans::note_repeat() {
  repeats_ = true;
  if (!recent_.front()->is_makeshift) return;
  recent_.pop_front();
  proposes_last_ = false;
}

IrregularPlans::Plan IrregularPlans::plan(const ExchangeForm& form, Census census,
                                          const irregular::Paths& paths, uint32_t rank,
                                          uint32_t word_bytes) {
  const auto matches = [&](const Plan& one) { return one->form == form && one->census == census; };
  const auto known = std::ranges::find_if(recent_, matches);
  if (known != recent_.end()) {
    std::rotate(recent_.begin(), known, known + 1);
    note_repeat();
  }
  const bool is_known = !recent_.empty() && matches(recent_.front());
  proposes_last_ = true;
  if (is_known) return recent_.front();

  Matrix bytes = census.bytes();
  const uint32_t rounds = rounds_for(form, census, bytes);
  IrregularPlan plan{form, std::move(census), {std::move(bytes), word_bytes, rounds}, form.method};
  if (!plan.method && form.kind == CollectiveKind::kAlltoall) {
    plan.method = irregular::choose_method(plan.packing.slices(), paths,
                                           rounds * (repeats_ ? kExpectedCalls : 1));
    plan.is_makeshift = !repeats_ && !is_timed(*plan.method);
  }
  if (plan.method && is_timed(*plan.method)) add_timetable(*plan.method, paths, rank, plan);
  repeats_ = false;
  recent_.push_front(std::make_shared<const IrregularPlan>(std::move(plan)));
  if (recent_.size() > kRecentPlans) recent_.pop_back();
  return recent_.front();
}

}  // namespace tutti::card
