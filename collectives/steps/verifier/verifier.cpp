#include "collectives/steps/verifier/verifier.hpp"

#include <optional>
#include <utility>
#include <vector>

#include "collectives/steps/verifier/memory.hpp"

namespace tutti::steps {
namespace {

struct Message {
  std::vector<Symbol> values;
  RankSet heard;  // Whose entry its sender knew of.
};

// From one rank to another.
struct Channel {
  std::vector<Message> sent;
  size_t receives = 0;
};

struct Process {
  Process(std::span<const Problem> problems, uint32_t rank, const StepList& list)
      : meaning(meaning_for(problems, rank)),
        memory(meaning, list.scratch),
        in_flight(list.steps.size()),
        heard(RankSet().set(rank)) {}

  Meaning meaning;
  SymbolicMemory memory;
  size_t next = 0;
  // By step: the message's number in its channel.
  std::vector<std::optional<size_t>> in_flight;
  RankSet heard;
};

bool share_memory(Range one, Range other) {
  return one.space == other.space && one.offset < other.offset + other.count &&
         other.offset < one.offset + one.count;
}

class Run {
 public:
  Run(std::span<const Problem> problems, std::span<const StepList> lists)
      : problems_(problems),
        lists_(lists),
        ranks_(static_cast<uint32_t>(lists.size())),
        channels_(lists.size() * lists.size()) {}

  std::string first_fault() {
    try {
      for (rank_ = 0; rank_ < ranks_; ++rank_)
        processes_.emplace_back(problems_, rank_, lists_[rank_]);
      while (advance_all()) {
      }
      for (rank_ = 0; rank_ < ranks_; ++rank_) check_ending();
      for (rank_ = 0; rank_ < ranks_; ++rank_) check_result();
    } catch (const Fault& fault) {
      std::string place = "rank " + std::to_string(rank_);
      if (rank_ < processes_.size() && !ended()) place += ", step " + std::to_string(own().next);
      return place + ": " + fault.what();
    }
    return {};
  }

 private:
  Process& own() { return processes_[rank_]; }
  bool ended() { return own().next == lists_[rank_].steps.size(); }

  Channel& channel_of(const Step& transfer) {
    if (transfer.peer >= ranks_ || transfer.peer == rank_) throw Fault("its peer is no other rank");
    const bool sends = transfer.action == Action::kSend;
    return channels_[sends ? rank_ * ranks_ + transfer.peer : transfer.peer * ranks_ + rank_];
  }

  bool advance_all() {
    bool moved = false;
    for (rank_ = 0; rank_ < ranks_; ++rank_) {
      for (; !ended() && take(lists_[rank_].steps[own().next]); ++own().next) moved = true;
    }
    return moved;
  }

  // False if the step has to wait.
  bool take(const Step& step) {
    Process& process = own();
    switch (step.action) {
      case Action::kSend:
        process.in_flight[process.next] = channel_of(step).sent.size();
        channel_of(step).sent.push_back({process.memory.begin_send(step.from), process.heard});
        return true;
      case Action::kReceive:
        process.in_flight[process.next] = channel_of(step).receives++;
        process.memory.begin_receive(step.into);
        return true;
      case Action::kWait: return wait(step.awaited);
      case Action::kFold: fold_ranges(step); return true;
      case Action::kCopy:
        if (share_memory(step.from, step.into)) throw Fault("its ranges overlap");
        process.memory.write(step.into, process.memory.read(step.from));
        return true;
    }
    throw Fault("its action is unknown");
  }

  bool wait(size_t awaited) {
    Process& process = own();
    if (awaited >= process.next || !process.in_flight[awaited]) {
      throw Fault("it waits for what is not in flight");
    }
    const Step& transfer = lists_[rank_].steps[awaited];
    const size_t number = process.in_flight[awaited].value();
    Channel& channel = channel_of(transfer);
    if (number >= channel.sent.size() || number >= channel.receives) return false;
    if (transfer.action == Action::kSend) {
      process.memory.end_send(transfer.from);
    } else {
      const Message message = std::move(channel.sent[number]);
      process.memory.end_receive(transfer.into, message.values);
      process.heard |= message.heard;
    }
    process.in_flight[awaited].reset();
    return true;
  }

  void fold_ranges(const Step& step) {
    for (const Range operand : {step.from, step.with}) {
      if (operand != step.into && share_memory(operand, step.into))
        throw Fault("its ranges overlap");
    }
    std::vector<Symbol> values = own().memory.read(step.from);
    const std::vector<Symbol> right = own().memory.read(step.with);
    if (values.size() != right.size()) throw Fault("the sizes differ");
    for (size_t index = 0; index < values.size(); ++index) {
      values[index] = fold(values[index], right[index]);
    }
    own().memory.write(step.into, values);
  }

  void check_ending() {
    if (!ended()) throw Fault("it waits for ever");
    for (const std::optional<size_t>& number : own().in_flight) {
      if (number) throw Fault("it ends with a message in flight");
    }
  }

  void check_result() {
    const Problem& problem = problems_[rank_];
    if (problem.kind == CollectiveKind::kBarrier && own().heard.count() != ranks_) {
      throw Fault("it may leave before all have entered");
    }
    for (size_t index = 0; index < own().meaning.wanted.size(); ++index) {
      const Wanted& wanted = own().meaning.wanted[index];
      if (wanted.kind != Wanted::Kind::kResult) continue;
      const Symbol& got = own().memory.result(index);
      const auto refuse = [&](const char* reason) {
        throw Fault("element " + std::to_string(index) + " of its result " + reason);
      };
      if (got.ranks != wanted.ranks) refuse("has the wrong contributions");
      if (got.index != wanted.index) refuse("belongs elsewhere");
      if (!problem.commutes && !got.ascending) refuse("is not folded in rank order");
      if (problem.kind == CollectiveKind::kAllreduce &&
          got.shape != processes_[0].memory.result(index).shape) {
        refuse("is not folded as rank 0's is");
      }
    }
  }

  std::span<const Problem> problems_;
  std::span<const StepList> lists_;
  uint32_t ranks_;
  std::vector<Channel> channels_;
  std::vector<Process> processes_;
  uint32_t rank_ = 0;  // The one in hand.
};

}  // namespace

std::string verify(std::span<const Problem> problems, std::span<const StepList> lists) {
  if (lists.empty() || lists.size() > kMostVerifiedRanks || problems.size() != lists.size()) {
    throw std::invalid_argument("the verifier takes a problem and a list for each of 1 to " +
                                std::to_string(kMostVerifiedRanks) + " ranks");
  }
  return Run(problems, lists).first_fault();
}

}  // namespace tutti::steps
