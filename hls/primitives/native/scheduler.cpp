#include "hls/primitives/native/scheduler.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "hls/primitives/uint.hpp"

namespace tutti {
namespace hls {
namespace {

thread_local Scheduler* building = nullptr;

// Makes room for one more entry in a list that is empty between cycles.
template <class T>
T* grow(std::vector<T>& list) {
  list.emplace_back();
  return list.data();
}

// A mask, because a branch on a queue's level is mispredicted too often.
uint64_t only_if(bool condition, uint64_t kernel) {
  return kernel & (uint64_t{0} - static_cast<uint64_t>(condition));
}

}  // namespace

void misuse(const char* what) {
  throw std::logic_error(what);
}

Scheduler::Building::Building(Scheduler& scheduler) : outer_(building) {
  building = &scheduler;
}

Scheduler::Building::~Building() {
  building = outer_;
}

Scheduler& Scheduler::current() {
  if (building == nullptr) misuse("kernels and primitives are made by Scheduler::build");
  return *building;
}

void Scheduler::add_kernel(void* kernel, size_t bytes, Action action) {
  if (kernels_.size() == kMaxKernels) misuse("a design has at most 64 kernels");
  awake_ |= uint64_t{1} << kernels_.size();
  kernels_.push_back({kernel, action, std::vector<char>(bytes), {}});
}

void Scheduler::add_queue(Queue& queue) {
  queue.scheduler = this;
  queue.reader = kernel_at(&queue);
  next_push_ = grow(pushes_);
  next_pop_ = grow(pops_);
}

void Scheduler::add_memory() {
  next_deferred_ = grow(deferred_);
}

uint64_t Scheduler::kernel_at(const void* member) const {
  for (size_t index = 0; index < kernels_.size(); ++index) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(member) - reinterpret_cast<uintptr_t>(kernels_[index].kernel);
    if (offset < kernels_[index].snapshot.size()) return uint64_t{1} << index;
  }
  return 0;
}

void Scheduler::wake_at(uint64_t cycle) {
  deadline_ = std::min(deadline_, cycle);
  waiting_for_deadline_ |= ticking_;
}

void Scheduler::add_restart(const void* member) {
  if (restarter_ != 0) misuse("a design has at most one Restart");
  restarter_ = kernel_at(member);
}

void Scheduler::request_restart() {
  restart_requested_ = true;
  has_snapshot_ &= ~restarter_;
}

void Scheduler::note_reset_states() {
  if (restarter_ == 0) return;
  for (Entry& entry : kernels_) {
    const char* const bytes = static_cast<const char*>(entry.kernel);
    if (entry.reset_state.empty()) entry.reset_state.assign(bytes, bytes + entry.snapshot.size());
  }
}

void Scheduler::reset_kernels() {
  for (size_t index = 0; index < kernels_.size(); ++index) {
    const Entry& entry = kernels_[index];
    awake_ |= uint64_t{1} << index;
    if (restarter_ >> index == 1) continue;
    std::memcpy(entry.kernel, entry.reset_state.data(), entry.reset_state.size());
  }
  has_snapshot_ = 0;
}

inline void Scheduler::tick(uint64_t bit, Entry& entry) {
  Queue** const pushes_before = next_push_;
  Queue** const pops_before = next_pop_;
  ticking_ = bit;
  entry.tick(entry.kernel);

  // Memories are private to their kernel, so they can change as soon as its tick ends.
  const bool used_memory = next_deferred_ != deferred_.data();
  while (next_deferred_ != deferred_.data()) {
    --next_deferred_;
    next_deferred_->commit(next_deferred_->primitive);
  }
  if (used_memory || next_push_ != pushes_before || next_pop_ != pops_before) {
    has_snapshot_ &= ~bit;
  } else if ((has_snapshot_ & bit) == 0 ||
             std::memcmp(entry.snapshot.data(), entry.kernel, entry.snapshot.size()) != 0) {
    std::memcpy(entry.snapshot.data(), entry.kernel, entry.snapshot.size());
    has_snapshot_ |= bit;
  } else if (sleeps_) {
    awake_ &= ~bit;
  }
}

inline void Scheduler::commit_streams() {
  uint64_t woken = 0;
  for (Queue** pop = pops_.data(); pop != next_pop_; ++pop) {
    Queue& queue = **pop;
    woken |= only_if(queue.count == queue.depth, queue.writer);
    --queue.count;
    queue.head = (queue.head + 1) & (queue.depth - 1);
    queue.popped = false;
  }
  for (Queue** push = pushes_.data(); push != next_push_; ++push) {
    Queue& queue = **push;
    woken |= only_if(queue.count == 0, queue.reader);
    ++queue.count;
    queue.pushed = false;
  }
  next_pop_ = pops_.data();
  next_push_ = pushes_.data();
  awake_ |= woken;
}

void Scheduler::clock() {
  if (now_ >= deadline_) {
    // Those whose deadline is later ask again.
    awake_ |= waiting_for_deadline_;
    waiting_for_deadline_ = 0;
    deadline_ = kNever;
  }
  // A kernel that still waits for a deadline says so in each tick.
  waiting_for_deadline_ &= ~awake_;
  if (waiting_for_deadline_ == 0) deadline_ = kNever;
  const bool resets = restart_requested_;
  restart_requested_ = false;
  for (uint64_t left = awake_; left != 0; left &= left - 1) {
    tick(left & ~(left - 1), kernels_[lowest_bit(left)]);
  }
  commit_streams();
  if (resets) reset_kernels();
  ++now_;
}

}  // namespace hls
}  // namespace tutti
