// Resumable work, written as a coroutine. It waits with `while (!ready()) co_yield Step::kBlocked;`
// and runs another task with `co_await`.
#pragma once

#include <coroutine>
#include <cstdint>
#include <utility>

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
    Task* awaited = nullptr;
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
      promise.state = promise.awaited->step();
      if (promise.state != Step::kDone) return promise.state;
      promise.awaited = nullptr;
    }
    handle_.resume();
    return promise.state;
  }

  bool await_ready() { return step() == Step::kDone; }
  void await_suspend(Handle parent) {
    parent.promise().awaited = this;
    parent.promise().state = handle_.promise().state;
  }
  static void await_resume() {}

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace tutti::host
