// The primitives as tutti-lower sees them. Each is a set of wires: the compiler drives the fields
// that a tick reads, and takes those that it writes to the SystemVerilog in hw/primitives. It finds
// classes and fields by name (tools/lower/design/kernel_netlist.cpp).
#pragma once

#include "hls/primitives/uint.hpp"

// Carried out by the compiler itself.
extern "C" {
void tutti_add_kernel(void* kernel, void (*tick)(void* kernel));
void tutti_add_pipeline(void* pipeline, void (*apply)(void* out, const void* in));
void tutti_connect(void* port, void* stream);
const void* tutti_table_get(const void* table, uint32_t index);
uint32_t tutti_crc32c(uint32_t crc, const void* word, uint32_t bytes);
}

namespace tutti {
namespace hls {

constexpr bool is_power_of_two(uint64_t count) {
  return count != 0 && (count & (count - 1)) == 0;
}

template <class Self>
class Kernel {
 public:
  Kernel() { tutti_add_kernel(static_cast<Self*>(this), &run); }
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel() = default;

 private:
  static void run(void* kernel) { static_cast<Self*>(kernel)->tick(); }
};

template <class T, uint32_t Depth = 2>
class Stream {
  static_assert(Depth >= 2 && is_power_of_two(Depth), "an item a cycle needs a depth of 2, 4...");

 public:
  using Item = T;

  bool empty() const { return !valid_; }
  const T& peek() const { return item_; }
  const T& read() {
    pop_ = true;
    return item_;
  }

 private:
  T item_;
  bool valid_;
  bool pop_;
};

template <class T>
class Port {
 public:
  using Item = T;

  bool full() const { return !ready_; }
  void write(const T& item) {
    push_ = true;
    item_ = item;
  }

 private:
  T item_;
  bool ready_;
  bool push_;
};

template <class T, uint32_t Depth>
void connect(Port<T>& port, Stream<T, Depth>& stream) {
  tutti_connect(&port, &stream);
}

template <class T, uint32_t Size>
class Table {
  static_assert(Size >= 2 && is_power_of_two(Size), "a memory has 2, 4, 8... cells");

 public:
  const T& get(uint32_t index) const {
    return *static_cast<const T*>(tutti_table_get(this, index));
  }
  void set(uint32_t index, const T& value) {
    write_ = true;
    write_index_ = index;
    item_ = value;
  }

 private:
  T item_;
  uint32_t write_index_;
  bool write_;
};

template <class T, uint32_t Size>
class Ram {
  static_assert(Size >= 2 && is_power_of_two(Size), "a memory has 2, 4, 8... cells");

 public:
  void write(uint32_t index, const T& value) {
    write_ = true;
    write_index_ = index;
    item_ = value;
  }
  void read(uint32_t index) {
    read_ = true;
    read_index_ = index;
  }
  const T& data() const { return data_; }

 private:
  T item_;
  T data_;
  uint32_t write_index_;
  uint32_t read_index_;
  bool write_;
  bool read_;
};

template <class Function, uint32_t Stages>
class Pipeline {
  static_assert(Stages >= 1 && Stages <= 32, "a pipeline has 1 to 32 stages");

 public:
  using In = typename Function::In;
  using Out = typename Function::Out;

  Pipeline() { tutti_add_pipeline(this, &apply); }

  bool valid() const { return valid_; }
  const Out& result() const { return result_; }
  void shift(bool input_valid, const In& input) {
    shift_ = true;
    input_valid_ = input_valid;
    if (input_valid) input_ = input;
  }

 private:
  static void apply(void* out, const void* in) {
    *static_cast<Out*>(out) = Function::apply(*static_cast<const In*>(in));
  }

  In input_;
  Out result_;
  bool shift_;
  bool input_valid_;
  bool valid_;
};

class Clock {
 public:
  uint32_t now() const { return now_; }
  bool reached(uint32_t deadline) const { return static_cast<int32_t>(now_ - deadline) >= 0; }

 private:
  uint32_t now_;
};

class Restart {
 public:
  void request() { request_ = true; }

 private:
  bool request_;
};

template <int Bits>
uint32_t crc32c(uint32_t crc, const Word<Bits>& word) {
  return tutti_crc32c(crc, &word, Word<Bits>::kBytes);
}

}  // namespace hls
}  // namespace tutti
