// The card's one fold pipeline: a word a cycle, kFoldStages + 2 cycles from operands to result.
// It folds the host's words with each child's in turn, and lets the barrier engine cut in.
#pragma once

#include "hls/flow/flow.hpp"
#include "hls/reduction/fold.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct FoldUnit : Kernel<FoldUnit<Bits>> {
  Stream<Operand<Bits>> from_children;
  Stream<Operand<Bits>> from_host;
  Port<Operand<Bits>> results;
  // Joined to each other. A piece waits here between passes, and always fits.
  Port<Word<Bits>> partial_out;
  Stream<Word<Bits>, kFrameWords> partial_in;
  Stream<FoldRequest<Bits>> barrier_requests;
  Port<Word<Bits>> barrier_results;

  void tick() {
    if (pipeline_.valid() && !deliver(targets_[kFoldStages], pipeline_.result())) return;
    pipeline_.shift(has_operands_, operands_);
    for (uint32_t stage = kFoldStages; stage > 0; --stage) targets_[stage] = targets_[stage - 1];
    has_operands_ = !barrier_requests.empty() ? take_request() : take_operands();
  }

 private:
  enum class Target : uint8_t { kResults, kPartial, kBarrier };

  bool deliver(Target target, const Word<Bits>& word) {
    if (target == Target::kResults) {
      if (results.full()) return false;
      results.write({word, {}});
      return true;
    }
    Port<Word<Bits>>& out = target == Target::kPartial ? partial_out : barrier_results;
    if (out.full()) return false;
    out.write(word);
    return true;
  }

  bool take_request() {
    const FoldRequest<Bits>& request = barrier_requests.read();
    operands_ = {request.left, request.right, request.arithmetic.type,
                 request.arithmetic.operation};
    targets_[0] = Target::kBarrier;
    return true;
  }

  bool take_operands() {
    if (from_children.empty()) return false;
    const FoldPass& pass = from_children.peek().pass;
    if (pass.hostless) {
      operands_.left = {};
    } else {
      if (pass.first ? from_host.empty() : partial_in.empty()) return false;
      operands_.left = pass.first ? from_host.read().word : partial_in.read();
    }
    operands_.right = from_children.read().word;
    operands_.type = pass.arithmetic.type;
    operands_.operation = pass.arithmetic.operation;
    if (pass.childless) operands_.right = {};
    if (pass.childless || pass.hostless) {
      // Adding zero to integers leaves every bit as it is.
      operands_.type = ElementType::kU64;
      operands_.operation = Operation::kSum;
    }
    targets_[0] = pass.last ? Target::kResults : Target::kPartial;
    return true;
  }

  typename Fold<Bits>::In operands_ = {};
  bool has_operands_ = false;
  Pipeline<Fold<Bits>, kFoldStages> pipeline_;
  Target targets_[kFoldStages + 1] = {};
};

}  // namespace hls
}  // namespace tutti
