#include "runtime/fabric/step_team.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "runtime/fabric/placement.hpp"
#include "runtime/host/slices.hpp"
#include "runtime/steps/executor.hpp"

namespace tutti::fabric {
namespace {

using enum CollectiveKind;

// Scratch space, and the room for packing, are a few times these.
constexpr size_t kSliceOfABlock = size_t{1} << 20;
constexpr size_t kSliceOfAllBlocks = size_t{4} << 20;

size_t slice_bytes(CollectiveKind kind, uint32_t members) {
  if (!host::gives_blocks(kind) && !host::gets_blocks(kind)) return kSliceOfABlock;
  return std::min(kSliceOfABlock, kSliceOfAllBlocks / members);
}

// Stands between host::Slices and an operand. That has a plain one copied, and its blocks put end
// to end.
class Intermediary : public host::Packing {
 public:
  // No more of each block is written than `limits` says by then, if there are any.
  void take_over(host::Operand& operand, const uint64_t* limits = nullptr) {
    real_ = operand;
    limits_ = limits;
    operand.packing = this;
    operand.first_packed_block = 0;
  }
  void pack(uint32_t block, size_t offset, std::span<std::byte> to) const override {
    real_.read(block, offset, to);
  }
  void unpack(uint32_t block, size_t offset, std::span<const std::byte> from) const override {
    const uint64_t limit = limits_ == nullptr ? Totals::kNone : limits_[block];
    if (offset < limit)
      real_.write(block, offset, from.first(std::min(from.size(), limit - offset)));
  }

 private:
  host::Operand real_;
  const uint64_t* limits_ = nullptr;
};

bool slices_lie_apart(const host::Collective& collective, size_t slice) {
  return collective.bytes > slice ||
         (host::gives_blocks(collective.kind) && lies_apart(collective.source)) ||
         (host::gets_blocks(collective.kind) && lies_apart(collective.destination));
}

host::Task drive(steps::Executor& executor, const Link& link) {
  using State = steps::Advance::State;
  host::Step outcome = host::Step::kAdvanced;
  for (State state = executor.advance().state; state != State::kDone && !link.is_declined();
       state = executor.advance().state) {
    if (state == State::kWaiting) co_yield outcome;
    outcome = state == State::kWaiting ? host::Step::kBlocked : host::Step::kAdvanced;
  }
}

}  // namespace

StepTeam::StepTeam(const host::Roster& roster, Messenger& messenger, Workspaces& workspaces,
                   const Choice& choice, tuning::Rules rules, uint64_t first_number)
    : circle_{messenger, roster,
              std::vector(roster.job_ranks.size(), Circle::Numbers{first_number, first_number})},
      workspaces_(workspaces),
      choice_(choice),
      rules_(std::move(rules)) {}

host::Task StepTeam::run(const host::Collective& collective) {
  const CollectiveKind kind = collective.kind;
  if (!collective.irregular && (kind == kBroadcast || kind == kScatter)) {
    co_await follow_root(collective);
  } else if (collective.irregular || collective.bytes != 0 || kind == kBarrier) {
    const bool by_pairs = collective.irregular && is_exchange(kind) && kind != kAllgather;
    Totals totals =
        by_pairs ? Totals(collective, circle_.roster.rank, members()) : Totals(collective.bytes);
    co_await execute(collective, choice_.algorithm(collective, members(), rules_), totals);
  }
}

host::Task StepTeam::run_list(const steps::StepList& list, steps::Operands operands) {
  std::unique_ptr<Workspace> workspace = workspaces_.take();
  Totals totals(0);
  Link link(circle_, workspace->transfers(list.steps.size()), totals, 0);
  steps::Executor executor(list, std::move(operands), link);
  co_await drive(executor, link);
  workspaces_.give_back(std::move(workspace));
}

// Whatever the size, a member's first message is a letter from its parent in the binomial tree. If
// that states less than the member expected, it begins again.
host::Task StepTeam::follow_root(host::Collective collective) {
  static const steps::Algorithm& tree = steps::find_algorithm(kBroadcast, "binomial");
  Totals totals(collective.bytes, Transfer::Fit::kOrDecline);
  while (collective.bytes != 0) {
    const steps::Algorithm& algorithm = choice_.algorithm(collective, members(), rules_);
    const size_t longest = collective.bytes * (collective.kind == kScatter ? members() / 2 : 1);
    if (algorithm.name != tree.name || longest > circle_.messenger.longest_letter()) {
      std::byte signal{};
      const host::Operand operand = host::Operand::single(&signal, 1);
      const host::Collective herald = {.kind = kBroadcast,
                                       .root = collective.root,
                                       .bytes = 1,
                                       .source = operand,
                                       .destination = operand};
      co_await execute(herald, tree, totals);
    }
    if (totals.regular == collective.bytes) co_await execute(collective, algorithm, totals);
    if (totals.regular == collective.bytes) break;
    collective.bytes = collective.destination.bytes = totals.regular;
    if (collective.kind == kBroadcast) collective.source.bytes = totals.regular;
  }
}

host::Task StepTeam::execute(host::Collective whole, const steps::Algorithm& algorithm,
                             Totals& totals) {
  const uint32_t rank = circle_.roster.rank;
  const size_t slice = slice_bytes(whole.kind, members());
  Intermediary source;
  Intermediary destination;
  if (algorithm.needs == steps::Algorithm::Needs::kEqualBlocks && slices_lie_apart(whole, slice)) {
    source.take_over(whole.source);
    destination.take_over(whole.destination);
  } else if (!totals.from.empty() && !whole.destination.is_plain()) {
    destination.take_over(whole.destination, &totals.from[whole.kind == kScatter ? whole.root : 0]);
  }
  host::Slices slices(whole, rank, members(), slice);
  std::unique_ptr<Workspace> workspace = workspaces_.take();

  // In a v form, members may differ in their numbers of slices. No list sends an empty block, so it
  // is as if each had gone on with empty ones.
  for (size_t index = 0; index < slices.count(); ++index) {
    if (index != 0) co_yield host::Step::kAdvanced;
    Placement placement = place(slices.begin(index), rank, members());
    const steps::StepList& list = workspace->steps(algorithm, placement.problem);
    placement.operands.scratch = workspace->scratch(list.scratch * placement.problem.element_bytes);
    Link link(circle_, workspace->transfers(list.steps.size() + 2 * totals.to.size()), totals,
              index * slice);
    steps::Executor executor(list, std::move(placement.operands), link);
    link.start_empty_blocks();
    co_await drive(executor, link);
    if (link.is_declined()) break;
    while (!link.have_empty_blocks_ended()) co_yield host::Step::kBlocked;
    slices.end();
  }
  workspaces_.give_back(std::move(workspace));
}

}  // namespace tutti::fabric
