#include "runtime/card/exchange/exchange_transfer.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "collectives/exchange_choice.hpp"

namespace tutti::card {

ExchangeTransfer::ExchangeTransfer(Card& card, GroupPlan& plan, Collective collective)
    : Transfer("none"),
      card_(card),
      plan_(plan),
      collective_(std::move(collective)),
      blocks_(collective_, plan.rank(), plan.size()),
      surveyor_(card, plan, collective_, blocks_),
      exchanged_(plan.size() == 1) {
  own_block_.add(blocks_.incoming(plan.rank()), blocks_.outgoing(plan.rank()));
  if (blocks_.all_know_longest()) longest_words_ = card.words_in(blocks_.longest());
}

ExchangeMethod ExchangeTransfer::wanted_method(Slicing slicing) const {
  const std::optional<ExchangeMethod> named =
      slicing.plan != nullptr ? slicing.plan->method : collective_.method;
  if (named) return is_timed(*named) && slicing.plan == nullptr ? ExchangeMethod::kShift : *named;
  return choose_exchange_method(collective_.kind, card_.topology(), plan_.size(), slicing.words);
}

ExchangeMethod ExchangeTransfer::choose_method(Slicing slicing) {
  const ExchangeMethod wanted = wanted_method(slicing);
  note_ = surveyor_.note();
  if (!is_scheduled(wanted)) return wanted;
  if (card_.topology().switched() != nullptr) {
    if (wanted == ExchangeMethod::kBarriers) return wanted;
    if (plan_.size() <= kMaxPhasedMembers) return ExchangeMethod::kPhased;
    note_ = "the group is too large for a tree's phases, so shifts are used";
  }
  if (!plan_.spans_fabric() || switch_busy_) return ExchangeMethod::kShift;
  if (!card_.phase_table().phases().empty()) return wanted;
  note_ = "the fabric's all-to-all schedule is too large for the card's tables, so shifts are used";
  return ExchangeMethod::kShift;
}

void ExchangeTransfer::propose() {
  // Until the members have compared their blocks, the last such exchange is the best guess.
  const uint32_t longest = longest_words_.value_or(plan_.expected_block_words());
  const IrregularPlan* const planned = surveyor_.plan();
  const Slicing slicing = planned ? Slicing::of(*planned) : Slicing::of(longest, slice_limit_);
  method_ = choose_method(slicing);
  algorithm_ = exchange_method_name(method_);

  const auto reserve = [&](Slicing tried) {
    return Workspace::reserve(card_, plan_, blocks_, tried, programmer().most_steps(tried));
  };
  ballot_ = {.longest_words = card_.words_in(blocks_.longest())};
  if (is_scheduled(method_) && plan_.spans_fabric() &&
      !claim_.emplace(card_.phase_table()).granted()) {
    ballot_.switch_busy = 1;
  }
  if (surveyor_.wants_census()) ballot_.veto = Veto::kWantsCensus;
  // A plan is not for blocks that have changed.
  if (planned && ballot_.veto != Veto::kNone) return;
  std::optional<Workspace> space = reserve(slicing);
  if (!space && !planned) {
    uint32_t limit = slicing.words / 2;
    while (limit > 1 && !reserve(Slicing::of(longest, limit))) limit /= 2;
    ballot_.slice_limit = ~std::max(limit, 1U);
  }
  const bool is_longer = !planned && ballot_.longest_words > std::max(longest, 1U);
  if (!space || ballot_.switch_busy != 0 || is_longer) {
    ballot_.veto =
        std::max(ballot_.veto, planned && !space ? Veto::kNoRoomForPlan : Veto::kOnBallot);
  }
  if (ballot_.veto == Veto::kNone) rounds_.emplace(std::move(*space));
}

// Each veto rules something out for good, so the members come to agree.
void ExchangeTransfer::reconsider(const Ballot& result) {
  const bool guessed = !longest_words_;
  longest_words_ = result.longest_words;
  if (!guessed) slice_limit_ = std::min(slice_limit_, ~result.slice_limit);
  switch_busy_ = switch_busy_ || result.switch_busy != 0;
  rounds_.reset();
  claim_.reset();
  surveyor_.hear_veto(result.veto, result.longest_words);
}

void ExchangeTransfer::send(const Program& program, uint32_t offset, uint32_t landing,
                            uint32_t landing_words) {
  using namespace hls;
  static_assert(sizeof(Ballot) == 4 * argument::kProgram);
  std::array<uint32_t, argument::kPhases + 1> arguments{};
  std::memcpy(arguments.data(), &ballot_, sizeof(Ballot));
  arguments[argument::kProgram] = offset;
  arguments[argument::kSteps] = static_cast<uint32_t>(program.steps.size());
  arguments[argument::kLanding] = landing;
  arguments[argument::kLandingWords] = landing_words;
  arguments[argument::kArrivals] = program.arrivals;
  arguments[argument::kPhases] = static_cast<uint32_t>(phases::kFirst.put(program.first_phase) |
                                                       phases::kEnd.put(program.end_phase));
  running_ = plan_.take_place();
  card_.post(*running_, true,
             doorbell_for(Opcode::kExchange, plan_.slot()) | doorbell::kVotes.put(!agreed_) |
                 doorbell::kPhaseRule.put(static_cast<uint32_t>(program.rule)),
             arguments);
}

void ExchangeTransfer::send_if_ready() {
  if (exchanged_ || running_ || !surveyor_.prepare()) return;
  if (!rounds_) propose();
  if (!rounds_) return send({}, 0, 0, 0);
  if (!rounds_->is_staged()) return;
  const Workspace& space = rounds_->space();
  const uint32_t round = rounds_->current();
  if (command_ == 0) space.sync_to_card(round);
  const Program program = programmer().program(space, round, command_);
  const uint32_t offset = space.write_program(program.steps);
  if (program.lands_in_relay_room) {
    return send(program, offset, space.relay_room(), space.relay_words());
  }
  send(program, offset, space.landing(round), space.landing_words());
}

void ExchangeTransfer::collect(QueuePlace place) {
  const Status status = card_.status(place);
  if (!status.done) return;
  running_.reset();
  cycles_ += status.cycles;
  if (status.vetoed || !rounds_) {
    Ballot result;
    std::memcpy(static_cast<void*>(&result), card_.result(place), sizeof(result));
    return reconsider(result);
  }
  if (!agreed_ && !blocks_.all_know_longest()) plan_.expect_block_words(status.words);
  surveyor_.hear_agreement();
  agreed_ = true;
  if (++command_ < programmer().commands_in_a_round()) return;
  command_ = 0;
  rounds_->complete();
  exchanged_ = rounds_->all_completed();
  if (exchanged_) claim_.reset();
}

// It never counts as posted, since it may need another command before the group's next.
void ExchangeTransfer::post(bool first) {
  if (first) send_if_ready();
}

size_t ExchangeTransfer::advance() {
  if (running_) collect(*running_);
  if (const size_t copied = surveyor_.advance(); copied != 0) return copied;
  send_if_ready();
  size_t copied = rounds_ ? rounds_->copy_chunk() : 0;
  if (copied == 0) copied = own_block_.copy_chunk();
  if (exchanged_ && own_block_.empty() && (!rounds_ || rounds_->all_emptied())) {
    rounds_.reset();
    finish(cycles_ + surveyor_.card_cycles());
  }
  return copied;
}

}  // namespace tutti::card
