// Walks groups through their patterns, as steps for the accumulator. A group that must wait for a
// message is put aside until one arrives, so groups never wait for each other.
// A round takes 4 cycles, 2 more for each message sent and 1 for each operand.
#pragma once

#include "hls/barrier/barrier.hpp"
#include "hls/barrier/group_table.hpp"
#include "hls/common/round_robin.hpp"

namespace tutti {
namespace hls {

struct Sequencer : Kernel<Sequencer> {
  Stream<Setting> settings;
  // A place for every group, so that the dispatcher never waits here.
  Stream<Pattern, kGroupSlots> patterns;
  Stream<Arrival> arrivals;
  Port<BarrierStep> steps;
  Port<MailboxIndex> requests;

  void tick() {
    const bool starts = step_ == Step::kIdle && arrivals.empty() && !patterns.empty();
    switch (step_) {
      case Step::kIdle: starts ? start(patterns.read()) : choose(); break;
      case Step::kResume: resume(); break;
      case Step::kCheckCredit: check_credit(); break;
      case Step::kFindPeer: find_peer(); break;
      case Step::kSend: send(); break;
      case Step::kCheckMail: check_mail(); break;
      case Step::kTake: take(); break;
      case Step::kComplete: end(ending()); break;
      case Step::kCancel: end(run_.pattern.opens ? StepKind::kWithdraw : StepKind::kCancel); break;
    }
    const bool meets = !arrivals.empty() && arrivals.peek().news == News::kAcquaintance;
    if (starts || (!arrivals.empty() && (!meets || settings.empty()))) update_inbox(starts);
    if (!settings.empty()) {
      table_.apply(settings.read());
    } else if (meets) {
      table_.set_peer(arrivals.peek().slot, arrivals.peek().edge, arrivals.peek().peer);
    }
  }

 private:
  enum class Step : uint8_t {
    kIdle,
    kResume,
    kCheckCredit,
    kFindPeer,
    kSend,
    kCheckMail,
    kTake,
    kComplete,
    kCancel
  };
  struct Run {
    Pattern pattern;
    RoundNumber round;
    bool has_sent = false;
    uint32_t earlier = 0;  // The edges whose values came before the card's own.
  };
  struct Inbox {
    // For each mailbox and edge, the inverse of the high bit of the last message's run. All zeros
    // thus says that the run before the first has come from everyone.
    uint32_t marks[2] = {};
    RunCount started;
    bool closed = false;  // A run then ends at its next wait, as when a group fails to form.

    uint32_t arrived(RunCount run) const { return run / 2 == 0 ? marks[run % 2] : ~marks[run % 2]; }
  };

  const Inbox& inbox() const { return inboxes_.get(run_.pattern.slot); }
  RunCount run_count() const { return inbox().started - 1; }
  bool takes_prefix() const { return run_.pattern.scans && table_.round().last; }

  void update_inbox(bool starts) {
    const Arrival& arrival = arrivals.peek();
    const Slot slot = starts ? patterns.peek().slot : arrival.slot;
    Inbox inbox = inboxes_.get(slot);
    if (starts) {
      ++inbox.started;
    } else if (arrival.news == News::kClose) {
      inbox.closed = true;
      has_news_ |= bit_at(slot);
    } else if (arrival.news == News::kOpen || arrival.news == News::kJoin) {
      inbox = {};
      if (arrival.news == News::kJoin) inbox.marks[kRunBeforeFirst % 2] = ~0U;
      waiting_ &= ~bit_at(slot);
    } else {
      for (uint32_t box = 0; box < 2; ++box) {
        const uint32_t mark = uint32_t{arrival.run % 2 == box} << arrival.edge;
        inbox.marks[box] =
            arrival.run / 2 == 0 ? inbox.marks[box] | mark : inbox.marks[box] & ~mark;
      }
      has_news_ |= bit_at(slot);
    }
    inboxes_.set(slot, inbox);
    if (!starts) arrivals.read();
  }

  void start(const Pattern& pattern) {
    run_ = {pattern, 0, false, 0};
    table_.look_up_round(pattern.slot, 0);
    step_ = Step::kCheckCredit;
  }

  void choose() {
    const uint64_t runnable = waiting_ & has_news_;
    if (runnable == 0) return;
    turn_.choose(runnable);
    step_ = Step::kResume;
  }

  void resume() {
    const Slot slot = turn_.chosen();
    run_ = runs_.get(slot);
    run_.pattern.slot = slot;
    waiting_ &= ~bit_at(slot);
    has_news_ &= ~bit_at(slot);
    table_.look_up_round(slot, run_.round);
    step_ = run_.has_sent ? Step::kCheckMail : Step::kCheckCredit;
  }

  void suspend() {
    runs_.set(run_.pattern.slot, run_);
    waiting_ |= bit_at(run_.pattern.slot);
    step_ = Step::kIdle;
  }

  void cancel() {
    run_.pattern.has_value = false;
    step_ = Step::kCancel;
  }

  void check_credit() {
    edges_ = table_.round().send;
    if (inbox().closed) return cancel();
    if ((edges_ & ~inbox().arrived(run_count() - 1)) != 0) return suspend();
    if (run_.pattern.settles) return end_round();
    run_.has_sent = true;
    step_ = edges_ != 0 ? Step::kFindPeer : Step::kCheckMail;
  }

  void find_peer() {
    table_.look_up_peer(run_.pattern.slot, lowest_bit(edges_));
    edges_ &= edges_ - 1;
    step_ = Step::kSend;
  }

  BarrierStep step_of(StepKind kind) const {
    BarrierStep step;
    step.header = header_for(table_.peer(), Engine::kBarrier);
    step.header.sequence = kind == StepKind::kSend ? Number{run_count()} : run_.pattern.number;
    step.header.words = run_.pattern.has_value ? 1 : 0;
    step.slot = run_.pattern.slot;
    step.kind = kind;
    step.arithmetic = run_.pattern.arithmetic;
    return step;
  }

  void send() {
    if (steps.full()) return;
    steps.write(step_of(StepKind::kSend));
    step_ = edges_ != 0 ? Step::kFindPeer : Step::kCheckMail;
  }

  // A broadcast needs only the message that brings the value. The others are credits for later.
  void check_mail() {
    const Pattern& pattern = run_.pattern;
    const Round& round = table_.round();
    const uint32_t source = uint32_t{!pattern.has_value} << pattern.source_edge;
    edges_ = pattern.spreads ? round.wait & source : round.wait;
    before_own_ = static_cast<uint32_t>(low_mask(round.own_position));
    owes_own_ = pattern.folds && !round.drops_own;
    if (inbox().closed) return cancel();
    if ((edges_ & ~inbox().arrived(run_count())) != 0) return suspend();
    run_.earlier |= round.wait & before_own_;
    if (takes_prefix()) {
      // That mail is still in its boxes: no peer can be two runs ahead.
      edges_ = run_.earlier;
      before_own_ = ~0U;
      owes_own_ = !pattern.is_exclusive;
      step_ = Step::kTake;
    } else if ((pattern.folds || pattern.spreads) && edges_ != 0) {
      step_ = Step::kTake;
    } else {
      end_round();
    }
  }

  void take() {
    if (steps.full() || requests.full()) return;
    if (owes_own_ && (edges_ & before_own_) == 0) {
      steps.write(step_of(takes_prefix() ? StepKind::kTakePayload : StepKind::kTakeOwn));
      owes_own_ = false;
    } else if (edges_ != 0) {
      steps.write(step_of(StepKind::kTakeMail));
      requests.write(mailbox_of(run_.pattern.slot, run_count(), lowest_bit(edges_)));
      edges_ &= edges_ - 1;
    } else {
      steps.write(step_of(StepKind::kKeep));
      run_.pattern.has_value = true;
      end_round();
    }
  }

  void end_round() {
    const bool last = table_.round().last || run_.round == kMaxRounds - 1;
    ++run_.round;
    run_.has_sent = false;
    table_.look_up_round(run_.pattern.slot, run_.round);
    step_ = last ? Step::kComplete : Step::kCheckCredit;
  }

  StepKind ending() const {
    if (run_.pattern.opens) return StepKind::kOpen;
    return run_.pattern.spreads && !run_.pattern.has_value ? StepKind::kRefuse
                                                           : StepKind::kComplete;
  }

  void end(StepKind kind) {
    if (steps.full()) return;
    steps.write(step_of(kind));
    step_ = Step::kIdle;
  }

  GroupTable table_;
  Table<Inbox, kGroupSlots> inboxes_;
  Table<Run, kGroupSlots> runs_;
  UInt<kGroupSlots> waiting_;
  UInt<kGroupSlots> has_news_;
  RoundRobin<kGroupSlots> turn_;

  Step step_ = Step::kIdle;
  Run run_;
  uint32_t edges_ = 0;  // Yet to send on, or to take from.
  uint32_t before_own_ = 0;
  bool owes_own_ = false;
};

}  // namespace hls
}  // namespace tutti
