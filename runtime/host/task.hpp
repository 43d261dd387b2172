// Resumable work, written as a coroutine. It waits with `while (!ready()) co_yield Step::kBlocked;`
// and runs another task with `co_await`.
#pragma once

#include <coroutine>
#include <cstdint>
#include <utility>

#include "runtime/host/frames.hpp"

namespace tutti::host {

enum class Step : uint8_t {
  kDone,
  kAdvanced,       // Worth another step at once.
  kBlocked,        // On another member, which only polling will notice.
  kBlockedOnCard,  // Until this process's card writes to memory.
};

class [[nodiscard]] Task {
 public:
  struct Promise {
    static void* operator new(size_t bytes) { return allocate_frame(bytes); }
    static void operator delete(void* frame, size_t bytes) { free_frame(frame, bytes); }

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    static std::suspend_always initial_suspend() noexcept { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    [[noreturn]] static void unhandled_exception() { throw; }
    void return_void() { state = Step::kDone; }
    std::suspend_always yield_value(Step step) {
      state = step;
      return {};
    }

    Step state = Step::kAdvanced;
    // While there is one, `step_awaited` is called on it instead of resuming.
    void* awaited = nullptr;
    Step (*step_awaited)(void*) = nullptr;
  };
  using promise_type = Promise;
  using Handle = std::coroutine_handle<Promise>;

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // Never blocks. Any one thread at a time may call it, until it is done or has thrown.
  Step step() {
    Promise& promise = handle_.promise();
    if (promise.awaited != nullptr) {
      promise.state = promise.step_awaited(promise.awaited);
      if (promise.state != Step::kDone) return promise.state;
      promise.awaited = nullptr;
    }
    handle_.resume();
    return promise.state;
  }

  bool await_ready() { return step() == Step::kDone; }
  void await_suspend(Handle parent) {
    parent.promise().awaited = this;
    parent.promise().step_awaited = [](void* task) { return static_cast<Task*>(task)->step(); };
    parent.promise().state = handle_.promise().state;
  }
  static void await_resume() {}

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

inline Task nothing() {
  co_return;
}

// For `co_await`: waits until a subclass's holds() does, with no frame of its own.
template <class Subclass>
struct Condition {
  bool await_ready() { return static_cast<Subclass*>(this)->holds(); }
  void await_suspend(Task::Handle task) {
    task.promise().awaited = static_cast<Subclass*>(this);
    task.promise().step_awaited = [](void* self) {
      return static_cast<Subclass*>(self)->holds() ? Step::kDone : Step::kBlocked;
    };
    task.promise().state = Step::kAdvanced;
  }
  static void await_resume() {}
};

}  // namespace tutti::host
