#include "runtime/fabric/step_team.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "runtime/fabric/placement.hpp"
#include "runtime/host/slices.hpp"
#include "runtime/steps/executor.hpp"

namespace tutti::fabric {
namespace {

// Scratch space, and the room for packing, are a few times these.
constexpr size_t kSliceOfABlock = size_t{1} << 20;
constexpr size_t kSliceOfAllBlocks = size_t{4} << 20;

size_t slice_bytes(CollectiveKind kind, uint32_t members) {
  if (!host::gives_blocks(kind) && !host::gets_blocks(kind)) return kSliceOfABlock;
  return std::min(kSliceOfABlock, kSliceOfAllBlocks / members);
}

// Has host::Slices copy an operand, and so put its blocks end to end.
class Copying : public host::Packing {
 public:
  void take_over(host::Operand& operand) {
    if (!operand.is_plain()) return;
    plain_ = operand;
    operand.packing = this;
    operand.first_packed_block = 0;
  }
  void pack(uint32_t block, size_t offset, std::span<std::byte> to) const override {
    plain_.read(block, offset, to);
  }
  void unpack(uint32_t block, size_t offset, std::span<const std::byte> from) const override {
    plain_.write(block, offset, from);
  }

 private:
  host::Operand plain_;
};

bool slices_lie_apart(const host::Collective& collective, size_t slice) {
  return collective.bytes > slice ||
         (host::gives_blocks(collective.kind) && lies_apart(collective.source)) ||
         (host::gets_blocks(collective.kind) && lies_apart(collective.destination));
}

}  // namespace

// Carries one list's messages.
class StepTeam::Link : public steps::Transport {
 public:
  Link(StepTeam& team, std::span<Transfer> transfers) : team_(team), transfers_(transfers) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() override {
    if (in_flight_ != 0) team_.messenger_.abandon(transfers_);
  }

  void send(size_t step, uint32_t peer, std::span<const std::byte> bytes) override {
    start(step, Operation::Role::kSend, peer, team_.counts_[peer].sent++,
          {host::displaced(bytes.data(), 0), bytes.size()});
  }
  void receive(size_t step, uint32_t peer, std::span<std::byte> room) override {
    start(step, Operation::Role::kReceive, peer, team_.counts_[peer].received++, room);
  }
  bool poll() override { return team_.messenger_.poll(); }
  bool ended(size_t step) override {
    if (!transfers_[step].has_ended()) return false;
    --in_flight_;
    return true;
  }

  // A poll is a system call or two, and a socket's buffer keeps a link busy meanwhile.
  bool poll_for(size_t step) override { return !transfers_[step].has_ended() && poll(); }
  void poll_during_work() override {
    constexpr uint32_t kSlicesBetweenPolls = 8;
    if (in_flight_ != 0 && ++slices_ % kSlicesBetweenPolls == 0) poll();
  }

 private:
  void start(size_t step, Operation::Role role, uint32_t peer, uint64_t number,
             std::span<std::byte> bytes) {
    Transfer& transfer = transfers_[step];
    transfer.role = role;
    transfer.peer = team_.roster_.job_ranks[peer];
    transfer.label = {team_.roster_.key, number};
    transfer.bytes = bytes;
    ++in_flight_;
    team_.messenger_.start(transfer);
  }

  StepTeam& team_;
  std::span<Transfer> transfers_;  // By step.
  size_t in_flight_ = 0;
  uint32_t slices_ = 0;
};

StepTeam::StepTeam(host::Roster roster, Messenger& messenger, Workspaces& workspaces,
                   const Choice& choice, uint64_t first_number)
    : roster_(std::move(roster)),
      messenger_(messenger),
      workspaces_(workspaces),
      choice_(choice),
      counts_(roster_.job_ranks.size(), {first_number, first_number}) {}

host::Task StepTeam::run(const host::Collective& collective) {
  if (collective.bytes == 0 && !collective.irregular &&
      collective.kind != CollectiveKind::kBarrier) {
    co_return;
  }
  const auto members = static_cast<uint32_t>(counts_.size());
  const steps::Algorithm& algorithm = choice_.algorithm(collective, members);
  const size_t slice = slice_bytes(collective.kind, members);

  host::Collective whole = collective;
  Copying source;
  Copying destination;
  if (algorithm.needs == steps::Algorithm::Needs::kEqualBlocks && slices_lie_apart(whole, slice)) {
    source.take_over(whole.source);
    destination.take_over(whole.destination);
  }
  host::Slices slices(whole, roster_.rank, members, slice);
  std::unique_ptr<Workspace> workspace = workspaces_.take();

  // In a v form, members may differ in their numbers of slices. No list sends an empty block, so it
  // is as if each had gone on with empty ones.
  for (size_t index = 0; index < slices.count(); ++index) {
    if (index != 0) co_yield host::Step::kAdvanced;
    Placement placement = place(slices.begin(index), roster_.rank, members);
    const steps::StepList& list = workspace->steps(algorithm, placement.problem);
    placement.operands.scratch = workspace->scratch(list.scratch * placement.problem.element_bytes);
    Link link(*this, workspace->transfers(list.steps.size()));
    steps::Executor executor(list, std::move(placement.operands), link);
    using State = steps::Advance::State;
    host::Step outcome = host::Step::kAdvanced;
    for (State state = executor.advance().state; state != State::kDone;
         state = executor.advance().state) {
      if (state == State::kWaiting) co_yield outcome;
      outcome = state == State::kWaiting ? host::Step::kBlocked : host::Step::kAdvanced;
    }
    slices.end();
  }
  workspaces_.give_back(std::move(workspace));
}

}  // namespace tutti::fabric
