#include "runtime/core/progress.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/devices/own_thread.hpp"

namespace tutti::core {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using host::Step;

// The thread may share a processor with the program, so it naps, and longer while nothing moves.
constexpr std::chrono::microseconds kShortestNap = 25us;
constexpr std::chrono::microseconds kLongestNap = 400us;
// After something has moved, more is likely to follow within this.
constexpr auto kLingering = 20us;
// Waking it costs a system call, which a program that starts many requests should not pay for each.
constexpr auto kIdleBeforeParking = 20ms;

}  // namespace

void Progress::add(std::shared_ptr<Group> group, std::shared_ptr<Request> request,
                   host::Task task) {
  request->done_.store(false, std::memory_order_relaxed);
  request->failure_ = nullptr;
  request->fault_.reset();
  const Vigil vigil = watch_.arrive(*group, request->call);
  {
    const std::lock_guard lock(queues_mutex_);
    group->unfinished_requests_.fetch_add(1, std::memory_order_relaxed);
    auto queue = std::ranges::find(queues_, group, &Queue::group);
    if (queue == queues_.end()) queue = queues_.insert(queue, {std::move(group), {}});
    queue->entries.push_back({std::move(request), std::move(task), vigil});
    if (advance(*queue) == Step::kDone) {
      queues_.erase(queue);
      return;
    }
    is_idle_ = false;
  }
  // The thread says that it is parked before it last looks for work.
  if (!is_parked_) return;
  const std::lock_guard lock(thread_mutex_);
  if (!thread_.joinable() && !stops_) {
    thread_ = devices::start_own_thread("tutti-progress", [this] { serve(); });
  }
  wakeup_.notify_one();
}

Step Progress::advance() {
  if (is_idle_.load(std::memory_order_acquire)) return Step::kDone;
  was_driven_.store(true, std::memory_order_relaxed);
  return advance_all();
}

void Progress::stop() {
  {
    const std::lock_guard lock(thread_mutex_);
    stops_ = true;
  }
  wakeup_.notify_one();
  if (thread_.joinable()) thread_.join();
}

Step Progress::advance_all() {
  const std::unique_lock lock(queues_mutex_, std::try_to_lock);
  if (!lock) {
    // Its holder may be waiting for this very processor.
    std::this_thread::yield();
    return Step::kBlocked;
  }
  // The steps are in order of urgency.
  Step most_urgent = Step::kBlockedOnCard;
  queues_.remove_if([&](Queue& queue) {
    const Step step = advance(queue);
    most_urgent = std::min(most_urgent, std::max(step, Step::kAdvanced));
    return step == Step::kDone;
  });
  if (!queues_.empty()) return most_urgent;
  is_idle_.store(true, std::memory_order_release);
  return Step::kDone;
}

Step Progress::advance(Queue& queue) {
  std::exception_ptr failure;
  bool finished_any = false;
  while (!queue.entries.empty()) {
    Entry& entry = queue.entries.front();
    try {
      const Step step = failure ? Step::kDone : watch_.step(entry.task, entry.vigil);
      if (step != Step::kDone) return finished_any ? Step::kAdvanced : step;
    } catch (const card::CardFault& fault) {
      // Those behind it find the fault for themselves.
      entry.request->fault_ = fault;
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    const std::shared_ptr<Request> request = std::move(entry.request);
    queue.entries.pop_front();
    request->failure_ = failure;
    queue.group->unfinished_requests_.fetch_sub(1, std::memory_order_release);
    request->done_.store(true, std::memory_order_release);
    finished_any = true;
  }
  return Step::kDone;
}

void Progress::serve() {
  std::chrono::microseconds nap = kShortestNap;
  Clock::time_point last_needed = Clock::now();
  std::unique_lock lock(thread_mutex_);
  while (!stops_) {
    if (is_idle_ && Clock::now() - last_needed > kIdleBeforeParking) {
      is_parked_ = true;
      wakeup_.wait(lock, [&] { return stops_ || !is_idle_; });
      nap = kShortestNap;
    }
    is_parked_ = false;
    if (wakeup_.wait_for(lock, nap, [&] { return stops_; })) return;
    nap = std::min(2 * nap, kLongestNap);
    const bool was_driven = was_driven_.exchange(false, std::memory_order_relaxed);
    if (was_driven || !is_idle_) last_needed = Clock::now();
    if (was_driven || is_idle_) continue;

    lock.unlock();
    Clock::time_point until;
    for (Step step = advance_all(); step != Step::kDone; step = advance_all()) {
      if (step == Step::kAdvanced) {
        until = Clock::now() + kLingering;
        nap = kShortestNap;
      } else if (Clock::now() >= until) {
        break;
      }
    }
    lock.lock();
  }
}

}  // namespace tutti::core
