#include "runtime/steps/executor.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tutti::steps {
namespace {

template <class Byte>
std::span<Byte> part(std::span<Byte> buffer, Range range, size_t element_bytes) {
  if (range.count == 0) return {};
  if (range.end() > buffer.size() / element_bytes) {
    throw std::invalid_argument("a step lies outside its buffer");
  }
  return buffer.subspan(range.offset * element_bytes, range.count * element_bytes);
}

}  // namespace

Executor::Executor(const StepList& list, Operands operands, Transport& transport)
    : list_(list), operands_(std::move(operands)), transport_(transport) {
  if (operands_.element_bytes == 0) throw std::invalid_argument("an element has no bytes");
  // Now, while no message is in flight that a refusal would strand.
  for (const Step& step : list.steps) {
    readable(step.from);
    readable(step.with);
    writable(step.into);
    if (step.action == Action::kFold && !operands_.fold) {
      throw std::invalid_argument("a step folds, and there is no operation");
    }
  }
}

std::span<const std::byte> Executor::readable(Range range) const {
  if (range.space != Space::kSource) return writable(range);
  return part(operands_.source, range, operands_.element_bytes);
}

std::span<std::byte> Executor::writable(Range range) const {
  if (range.space == Space::kSource) throw std::invalid_argument("a step writes the source");
  return part(range.space == Space::kScratch ? operands_.scratch : operands_.destination, range,
              operands_.element_bytes);
}

Advance Executor::advance() {
  if (next_ == list_.steps.size()) return {Advance::State::kDone};
  const Step& step = list_.steps[next_];
  switch (step.action) {
    case Action::kSend: transport_.send(next_, step.peer, readable(step.from)); break;
    case Action::kReceive: transport_.receive(next_, step.peer, writable(step.into)); break;
    case Action::kFold:
    case Action::kCopy: return work_on(step);
    case Action::kWait: {
      const bool has_more = transport_.poll_for(step.awaited);
      if (transport_.ended(step.awaited)) break;
      return {has_more ? Advance::State::kBusy : Advance::State::kWaiting};
    }
  }
  ++next_;
  return {};
}

Advance Executor::work_on(const Step& step) {
  if (elements_done_ != 0) transport_.poll_during_work();
  const size_t count = std::min(step.into.count - elements_done_,
                                std::max<size_t>(1, kSliceBytes / operands_.element_bytes));
  const std::span<const std::byte> from = readable(step.from.part(elements_done_, count));
  const std::span<std::byte> into = writable(step.into.part(elements_done_, count));
  Advance work = {.written = into};
  if (step.action == Action::kFold) {
    operands_.fold(from, readable(step.with.part(elements_done_, count)), into);
    work.folded_bytes = into.size();
  } else {
    // Not ranges::copy, which in GCC 12 goes byte by byte.
    std::copy_n(from.data(), from.size(), into.data());
    work.copied_bytes = into.size();
  }
  elements_done_ += count;
  if (elements_done_ == step.into.count) {
    elements_done_ = 0;
    ++next_;
  }
  return work;
}

}  // namespace tutti::steps
