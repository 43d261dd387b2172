#pragma once

#include "hls/primitives/native/cells.hpp"
#include "hls/primitives/native/scheduler.hpp"
#include "hls/primitives/uint.hpp"

namespace tutti {
namespace hls {

// Natively the function runs whole as its input enters, and the result waits in a delay line.
// It shows after `Stages` shifts, counting the one that took the input.
template <class Function, uint32_t Stages>
class Pipeline {
  static_assert(Stages >= 1 && Stages <= 32, "a pipeline has 1 to 32 stages");

 public:
  using In = typename Function::In;
  using Out = typename Function::Out;

  Pipeline() : scheduler_(&Scheduler::current()) { scheduler_->add_memory(); }

  bool valid() const { return ((valid_ >> (Stages - 1)) & 1U) != 0; }
  const Out& result() const { return line_[(entering_ - Stages) % kLine]; }
  void shift(bool input_valid, const In& input) {
    if (shifting_) misuse("two shifts of a pipeline in a cycle");
    if (!input_valid && valid_ == 0) return;
    if (input_valid) line_[entering_] = Function::apply(input);
    shifting_ = true;
    entering_valid_ = input_valid;
    scheduler_->defer(commit, this);
  }

 private:
  static constexpr uint32_t kLine = 1U << index_bits(Stages + 1);

  static void commit(void* self) {
    Pipeline& pipeline = *static_cast<Pipeline*>(self);
    pipeline.valid_ = (pipeline.valid_ << 1U | (pipeline.entering_valid_ ? 1U : 0U)) &
                      static_cast<uint32_t>(low_mask(Stages));
    pipeline.entering_ = (pipeline.entering_ + 1) % kLine;
    pipeline.shifting_ = false;
  }

  Scheduler* scheduler_;
  Cells<Out, kLine> line_;
  uint32_t entering_ = 0;
  uint32_t valid_ = 0;
  bool entering_valid_ = false;
  bool shifting_ = false;
};

}  // namespace hls
}  // namespace tutti
