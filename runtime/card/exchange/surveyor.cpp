#include "runtime/card/exchange/surveyor.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "collectives/irregular/planner.hpp"
#include "runtime/card/exchange/exchange_transfer.hpp"

namespace tutti::card {

Surveyor::Surveyor(Card& card, GroupPlan& group, const Collective& collective,
                   const ExchangeBlocks& blocks)
    : card_(card),
      group_(group),
      blocks_(blocks),
      form_{collective.kind, collective.kind == CollectiveKind::kGather ? collective.root : 0,
            collective.method},
      // A scatter's one arrival has a landing to itself.
      state_(needs_plan() || (collective.irregular && !blocks.receives_one_block())
                 ? State::kNew
                 : State::kSettled) {}

bool Surveyor::prepare() {
  if (state_ == State::kNew) begin();
  return state_ != State::kGathering;
}

void Surveyor::begin() {
  if (group_.size() > irregular::most_members(form_.method.value_or(ExchangeMethod::kShift))) {
    return do_without("the group is too large for the method's timetable, so shifts are used");
  }
  own_form_ = fill_in_census(card_, blocks_, group_.rank(), group_.size());
  plan_ = group_.irregular_plans().last(form_);
  state_ = plan_ ? State::kRecalling : State::kAsking;
  if (!plan_ && needs_plan()) start_census();
}

bool Surveyor::wants_census() const {
  if (state_ == State::kAsking) return (own_form_[group_.size()] & kWantsPacking) != 0;
  return state_ == State::kRecalling &&
         !std::ranges::equal(own_form_, plan_->census.form_of(group_.rank()));
}

void Surveyor::hear_veto(Veto veto, uint32_t longest_words) {
  if (veto == Veto::kNoRoomForPlan) {
    group_.irregular_plans().forget_last();
    return do_without("a member has no room for the method's timetable, so shifts are used");
  }
  if (veto != Veto::kWantsCensus) return;
  if (plan_) group_.irregular_plans().forget_last();
  plan_.reset();
  state_ = State::kSettled;
  const uint64_t longest_bytes = uint64_t{longest_words} * card_.word_bytes();
  if (needs_plan() || may_want_packing(longest_bytes, group_.size())) start_census();
}

void Surveyor::hear_agreement() {
  if (std::exchange(state_, State::kSettled) == State::kRecalling)
    group_.irregular_plans().note_repeat();
}

void Surveyor::start_census() {
  const std::span<const std::byte> form = std::as_bytes(std::span(own_form_));
  census_ = {group_.size(), std::vector<uint32_t>(own_form_.size() * group_.size())};
  landing_ = std::as_writable_bytes(std::span(census_.forms));
  lease_ = card_.heap().allocate(landing_.size());
  if (lease_) landing_ = card_.memory().subspan(lease_->start(), landing_.size());
  std::byte* const own = &landing_[group_.rank() * form.size()];
  std::ranges::copy(form, own);
  allgather_ = std::make_unique<ExchangeTransfer>(card_, group_,
                                                  Collective{.kind = CollectiveKind::kAllgather,
                                                             .source = own,
                                                             .destination = landing_.data(),
                                                             .bytes = form.size()});
  allgather_->post(true);
  state_ = State::kGathering;
}

size_t Surveyor::advance() {
  if (state_ != State::kGathering) return 0;
  const size_t copied = allgather_->advance();
  if (allgather_->done()) end_census();
  return copied;
}

void Surveyor::end_census() {
  card_cycles_ = allgather_->card_cycles();
  allgather_.reset();
  if (lease_) std::memcpy(census_.forms.data(), landing_.data(), landing_.size());
  lease_.reset();
  state_ = State::kSettled;
  if (census_.anyone(kIsTooLong)) {
    return do_without("a timetable's blocks must be under 4 GiB, so shifts are used");
  }
  if (!needs_plan() && !census_.anyone(kWantsPacking)) return;
  plan_ = group_.irregular_plans().plan(form_, std::move(census_), group_.paths(), group_.rank(),
                                        card_.word_bytes());
}

void Surveyor::do_without(std::string_view reason) {
  plan_.reset();
  state_ = State::kSettled;
  if (needs_plan()) note_ = reason;
}

}  // namespace tutti::card
