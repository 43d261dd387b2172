// A design as its surroundings see it, whichever engine runs it. In each cycle the outside uses
// pins() as a kernel would (full() and write() on a Port; empty(), peek() and read() on a Stream)
// and then calls clock(). Every engine gives the same items in the same cycles.
#pragma once

#include <cstdint>
#include <memory>

#include "hls/primitives/kernel.hpp"

namespace tutti {
namespace hls {

template <class Pins>
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  // The same object for the model's whole life.
  virtual Pins& pins() = 0;
  virtual void clock() = 0;
  // Cycles since reset.
  virtual uint64_t now() const = 0;
  // The first cycle in which something may happen, unless the outside uses a pin before then, or
  // Scheduler::kNever. An engine that cannot tell answers now().
  virtual uint64_t next_activity() const = 0;
  // Jumps over idle time. `cycle` lies between now() and next_activity().
  virtual void skip_to(uint64_t cycle) = 0;
};

// Runs the C++ of `Top`, which derives from `Pins`.
template <class Top, class Pins>
class NativeModel final : public Model<Pins> {
 public:
  Pins& pins() override { return *top_; }
  void clock() override { scheduler_.clock(); }
  uint64_t now() const override { return scheduler_.now(); }
  uint64_t next_activity() const override { return scheduler_.next_activity(); }
  void skip_to(uint64_t cycle) override { scheduler_.skip_to(cycle); }

  Top& top() { return *top_; }
  Scheduler& scheduler() { return scheduler_; }

 private:
  Scheduler scheduler_;
  std::unique_ptr<Top> top_ = scheduler_.build<Top>();
};

}  // namespace hls
}  // namespace tutti
