// The queue behind a Port or a Stream, with its items as bytes, for code that handles the pins of
// any design: the Verilator engine and the testbenches.
#pragma once

#include <cstring>

#include "hls/primitives/native/stream.hpp"

namespace tutti {
namespace hls {

class QueueView {
 public:
  template <class T, uint32_t Depth>
  explicit QueueView(Stream<T, Depth>& stream) : QueueView(&stream.queue_, &stream.items_[0]) {}

  // A Port that is not connected gets a Stream of the default depth, which the view owns.
  template <class T>
  static QueueView of(Port<T>& port, Scheduler& scheduler) {
    std::shared_ptr<Stream<T>> stream;
    if (port.queue_ == nullptr) {
      stream = scheduler.build<Stream<T>>();
      connect(port, *stream);
    }
    QueueView view(port.queue_, port.items_);
    view.owned_ = std::move(stream);
    return view;
  }
  template <class T, uint32_t Depth>
  static QueueView of(Stream<T, Depth>& stream, Scheduler& /*scheduler*/) {
    return QueueView(stream);
  }

  Queue& queue() const { return *queue_; }
  size_t item_bytes() const { return item_bytes_; }
  bool empty() const { return queue_->count == 0; }
  bool full() const { return queue_->count == queue_->depth; }
  // `position` counts from the oldest item.
  unsigned char* item(uint32_t position) const {
    return items_ + ((queue_->head + position) & (queue_->depth - 1)) * item_bytes_;
  }

  // Each at most once a cycle, and only while not full, or not empty.
  void write(const void* bytes) const {
    std::memcpy(item(queue_->count), bytes, item_bytes_);
    queue_->pushed = true;
    queue_->scheduler->push(*queue_);
  }
  void pop() const {
    queue_->popped = true;
    queue_->scheduler->pop(*queue_);
  }

 private:
  template <class T>
  QueueView(Queue* queue, T* items)
      : queue_(queue), items_(reinterpret_cast<unsigned char*>(items)), item_bytes_(sizeof(T)) {}

  Queue* queue_;
  unsigned char* items_;
  size_t item_bytes_;
  std::shared_ptr<void> owned_;
};

}  // namespace hls
}  // namespace tutti
