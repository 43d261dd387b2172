// Runs the kernels of one design natively, a cycle at a time, and lets idle ones sleep.
//
// A kernel sleeps once a tick has used no primitive and left its state as it was: every later tick
// would do the same. A change to one of its streams, or a deadline, wakes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace tutti {
namespace hls {

class Scheduler;

// A bug in a kernel, such as reading an empty stream. Throws std::logic_error.
[[noreturn]] void misuse(const char* what);

// A stream without its payload.
struct Queue {
  uint32_t count = 0;
  uint32_t head = 0;
  uint32_t depth = 0;
  bool pushed = false;
  bool popped = false;
  uint64_t reader = 0;  // The kernel at each end, as a bit; 0 for the outside.
  uint64_t writer = 0;
  Scheduler* scheduler = nullptr;
};

class Scheduler {
 public:
  static constexpr uint64_t kNever = ~uint64_t{0};
  static constexpr size_t kMaxKernels = 64;
  using Action = void (*)(void*);

  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler() = default;

  // Constructs a T whose kernels and primitives belong to this scheduler, which must outlive it.
  template <class T, class... Arguments>
  std::unique_ptr<T> build(Arguments&&... arguments) {
    const Building building(*this);
    auto built = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    note_reset_states();
    return built;
  }

  // One cycle: ticks the kernels, then shows what they and the outside did to streams and memories.
  void clock();

  uint64_t now() const { return now_; }
  // The first cycle in which something happens, unless the outside uses a stream before then.
  uint64_t next_activity() const {
    return awake_ != 0 || next_push_ != pushes_.data() || next_pop_ != pops_.data() ? now_
                                                                                    : deadline_;
  }
  // Jumps over idle time. `cycle` is at most next_activity().
  void skip_to(uint64_t cycle) { now_ = cycle; }
  // Ticks every kernel in every cycle, to check that sleeping changes nothing.
  void never_sleep() { sleeps_ = false; }

  // The rest is for the primitives.
  static Scheduler& current();
  void add_kernel(void* kernel, size_t bytes, Action action);
  void add_queue(Queue& queue);
  void add_memory();
  uint64_t kernel_at(const void* member) const;
  void push(Queue& queue) { *next_push_++ = &queue; }
  void pop(Queue& queue) { *next_pop_++ = &queue; }
  void defer(Action commit, void* primitive) { *next_deferred_++ = {commit, primitive}; }
  void wake_at(uint64_t cycle);
  void add_restart(const void* member);
  void request_restart();

 private:
  class Building {
   public:
    explicit Building(Scheduler& scheduler);
    Building(const Building&) = delete;
    Building& operator=(const Building&) = delete;
    ~Building();

   private:
    Scheduler* outer_;
  };
  struct Entry {
    void* kernel;
    Action tick;
    std::vector<char> snapshot;
    std::vector<char> reset_state;  // Only in a design with a Restart.
  };
  struct Deferred {
    Action commit;
    void* primitive;
  };

  void tick(uint64_t bit, Entry& entry);
  void commit_streams();
  void note_reset_states();
  void reset_kernels();

  std::vector<Entry> kernels_;
  std::vector<Queue*> pushes_;
  std::vector<Queue*> pops_;
  std::vector<Deferred> deferred_;
  Queue** next_push_ = nullptr;
  Queue** next_pop_ = nullptr;
  Deferred* next_deferred_ = nullptr;
  uint64_t awake_ = 0;
  uint64_t has_snapshot_ = 0;
  uint64_t ticking_ = 0;
  uint64_t waiting_for_deadline_ = 0;
  uint64_t deadline_ = kNever;
  uint64_t now_ = 0;
  uint64_t restarter_ = 0;
  bool restart_requested_ = false;
  bool sleeps_ = true;
};

template <class Self>
class Kernel {
 public:
  Kernel() {
    Scheduler::current().add_kernel(this, sizeof(Self), [](void* kernel) {
      static_cast<Self*>(static_cast<Kernel*>(kernel))->tick();
    });
  }
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel() = default;
};

}  // namespace hls
}  // namespace tutti
