#pragma once

#include "hls/primitives/native/cells.hpp"
#include "hls/primitives/native/scheduler.hpp"

namespace tutti {
namespace hls {

template <class T, uint32_t Depth = 2>
class Stream {
  static_assert(Depth >= 2 && is_power_of_two(Depth), "an item a cycle needs a depth of 2, 4...");

 public:
  using Item = T;

  Stream() {
    queue_.depth = Depth;
    Scheduler::current().add_queue(queue_);
  }

  bool empty() const { return queue_.count == 0; }
  const T& peek() const { return items_[queue_.head]; }
  // The reference holds until the end of the cycle.
  const T& read() {
    if (empty() || queue_.popped) misuse("read from an empty stream, or twice in a cycle");
    queue_.popped = true;
    queue_.scheduler->pop(queue_);
    return peek();
  }

 private:
  template <class>
  friend class Port;
  friend class QueueView;

  Queue queue_;
  Cells<T, Depth> items_;
};

template <class T>
class Port {
 public:
  using Item = T;

  bool full() const { return queue_->count == queue_->depth; }
  void write(const T& item) {
    Queue& queue = *queue_;
    if (full() || queue.pushed) misuse("write to a full stream, or twice in a cycle");
    queue.pushed = true;
    queue.scheduler->push(queue);
    items_[(queue.head + queue.count) & (queue.depth - 1)] = item;
  }

  template <uint32_t Depth>
  void bind(Stream<T, Depth>& stream) {
    queue_ = &stream.queue_;
    items_ = &stream.items_[0];
    queue_->writer = queue_->scheduler->kernel_at(this);
  }

 private:
  friend class QueueView;

  Queue* queue_ = nullptr;
  T* items_ = nullptr;
};

template <class T, uint32_t Depth>
void connect(Port<T>& port, Stream<T, Depth>& stream) {
  port.bind(stream);
}

}  // namespace hls
}  // namespace tutti
