#pragma once

#include "hls/primitives/native/cells.hpp"
#include "hls/primitives/native/scheduler.hpp"

namespace tutti {
namespace hls {

// Indices wrap at Size, as address wires do.
template <class T, uint32_t Size>
class Table {
  static_assert(Size >= 2 && is_power_of_two(Size), "a memory has 2, 4, 8... cells");

 public:
  Table() : scheduler_(&Scheduler::current()) { scheduler_->add_memory(); }

  const T& get(uint32_t index) const { return cells_[index & (Size - 1)]; }
  void set(uint32_t index, const T& value) {
    if (written_ != kNone) misuse("two writes to a memory in a cycle");
    written_ = index & (Size - 1);
    cells_[kIncoming] = value;
    scheduler_->defer(commit, this);
  }

 private:
  static constexpr uint32_t kNone = Size;
  static constexpr uint32_t kIncoming = Size;

  static void commit(void* self) {
    Table& table = *static_cast<Table*>(self);
    table.cells_[table.written_] = table.cells_[kIncoming];
    table.written_ = kNone;
  }

  Scheduler* scheduler_;
  Cells<T, Size + 1> cells_;
  uint32_t written_ = kNone;
};

template <class T, uint32_t Size>
class Ram {
 public:
  Ram() : scheduler_(&Scheduler::current()) { scheduler_->add_memory(); }

  void write(uint32_t index, const T& value) { cells_.set(index, value); }
  // Counts as work: a kernel that reads in every cycle never sleeps.
  void read(uint32_t index) {
    if (reading_) misuse("two reads of a Ram in a cycle");
    reading_ = true;
    output_[shown_ ^ 1U] = cells_.get(index);
    scheduler_->defer(commit, this);
  }
  const T& data() const { return output_[shown_]; }

 private:
  static void commit(void* self) {
    Ram& ram = *static_cast<Ram*>(self);
    ram.shown_ ^= 1U;
    ram.reading_ = false;
  }

  Scheduler* scheduler_;
  Table<T, Size> cells_;
  Cells<T, 2> output_;
  uint32_t shown_ = 0;
  bool reading_ = false;
};

}  // namespace hls
}  // namespace tutti
