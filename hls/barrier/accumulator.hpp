// Holds each group's value and carries out the sequencer's steps in order, one a cycle, except that
// a fold waits for its result.
#pragma once

#include "hls/barrier/barrier.hpp"
#include "hls/exchange/exchange.hpp"
#include "hls/host/dma.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct Accumulator : Kernel<Accumulator<Bits>> {
  Stream<Contribution<Bits>> contributions;
  Stream<BarrierStep, 4> steps;
  Stream<Word<Bits>, 4> mail;
  Stream<Header> greetings;
  Port<Opening> openings;
  Port<FoldRequest<Bits>> fold_requests;
  Stream<Word<Bits>> fold_results;
  PacketOutlet<Bits> network;
  Outlet<HostWrite, Bits> host;

  void tick() {
    // A contribution never waits, so it is stored before the first step of its run.
    if (!contributions.empty()) {
      const Contribution<Bits>& contribution = contributions.read();
      values_.set(contribution.slot, contribution.value);
      payloads_.set(contribution.slot, contribution.value);
    } else if (folding_) {
      folding_ = fold_results.empty();
      if (!folding_) total_ = fold_results.read();
    } else if (!steps.empty()) {
      if (carry_out(steps.peek())) steps.read();
    } else if (!greetings.empty() && !network.heads.full()) {
      network.heads.write(greetings.read());
    }
  }

 private:
  bool carry_out(const BarrierStep& step) {
    const Word<Bits>& value = values_.get(step.slot);
    switch (step.kind) {
      case StepKind::kSend: return emit(network, step.header, value);
      case StepKind::kComplete: return complete(step, Outcome::kDone, value);
      case StepKind::kCancel: return complete(step, Outcome::kClosedGroup, value);
      case StepKind::kRefuse: return complete(step, Outcome::kBadCommand, value);
      case StepKind::kWithdraw:
      case StepKind::kOpen: return open(step, value);
      case StepKind::kKeep:
        if (has_total_) values_.set(step.slot, total_);
        has_total_ = false;
        return true;
      default:
        return take(step, step.kind == StepKind::kTakePayload ? payloads_.get(step.slot) : value);
    }
  }

  template <class Head>
  static bool emit(Outlet<Head, Bits>& out, const Head& head, const Word<Bits>& value) {
    if (out.heads.full() || out.words.full()) return false;
    out.heads.write(head);
    if (head.words != 0) out.words.write(value);
    return true;
  }

  bool complete(const BarrierStep& step, Outcome outcome, const Word<Bits>& value) {
    HostWrite write = completion(step.slot, step.header.sequence, outcome);
    write.words = step.header.words;
    return emit(host, write, value);
  }

  bool open(const BarrierStep& step, const Word<Bits>& ballot) {
    static_assert(argument::kVeto == 0 && argument::kEcho == 1, "both are in the first lane");
    if (step.header.words != 0 && static_cast<uint32_t>(ballot.lane[0]) != 0) {
      return complete(step, Outcome::kVetoed, ballot);
    }
    if (openings.full()) return false;
    openings.write({static_cast<uint32_t>(ballot.lane[0] >> 32U), step.slot,
                    step.kind == StepKind::kWithdraw});
    return true;
  }

  bool take(const BarrierStep& step, const Word<Bits>& own) {
    const bool from_mail = step.kind == StepKind::kTakeMail;
    if (fold_requests.full() || (from_mail && mail.empty())) return false;
    const Word<Bits>& operand = from_mail ? mail.read() : own;
    if (has_total_) {
      fold_requests.write({total_, operand, step.arithmetic});
    } else {
      total_ = operand;
    }
    folding_ = has_total_;
    has_total_ = true;
    return true;
  }

  Table<Word<Bits>, kGroupSlots> values_;
  Table<Word<Bits>, kGroupSlots> payloads_;
  Word<Bits> total_;
  bool has_total_ = false;
  bool folding_ = false;
};

}  // namespace hls
}  // namespace tutti
