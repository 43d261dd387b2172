// Runs one rank's list of steps, a little at a time. Nothing here blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "collectives/steps/step.hpp"
#include "runtime/steps/transport.hpp"

namespace tutti::steps {

// What a list's ranges refer to.
struct Operands {
  using Fold = std::function<void(std::span<const std::byte> left, std::span<const std::byte> right,
                                  std::span<std::byte> result)>;

  std::span<const std::byte> source = {};
  std::span<std::byte> destination = {};
  std::span<std::byte> scratch = {};
  size_t element_bytes = 1;
  Fold fold = nullptr;  // Its result may be either operand.
};

struct Advance {
  enum class State : uint8_t {
    kBusy,
    kWaiting,  // The next call is pointless until the transport has news.
    kDone,
  };

  State state = State::kBusy;
  // Of the result, so that a simulated host can charge for them.
  size_t folded_bytes = 0;
  size_t copied_bytes = 0;
  // What the fold or the copy wrote, for a transport that keeps copies.
  std::span<const std::byte> written = {};
};

class Executor {
 public:
  // The transport is polled between slices, so that messages keep moving during a long fold.
  static constexpr size_t kSliceBytes = size_t{16} * 1024;

  // The list, the transport and the buffers must outlive it. Throws std::invalid_argument if a step
  // does not fit the operands.
  Executor(const StepList& list, Operands operands, Transport& transport);

  // Takes one step, or one slice of a fold or a copy.
  Advance advance();

 private:
  std::span<const std::byte> readable(Range range) const;
  std::span<std::byte> writable(Range range) const;
  Advance work_on(const Step& step);

  const StepList& list_;
  Operands operands_;
  Transport& transport_;
  size_t next_ = 0;
  size_t elements_done_ = 0;  // Of the next step.
};

}  // namespace tutti::steps
