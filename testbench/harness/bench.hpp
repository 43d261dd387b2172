// A kernel or a top, native and under Verilator in lockstep, with queues on its pins:
//
//   Bench<Doubler> bench(seed);
//   bench.send(bench.dut().in, 21);
//   bench.drain();
//   REQUIRE(bench.received(bench.dut().out) == std::vector<uint32_t>{42});
//
// A lone kernel's Ports each lead to a Stream of depth 2, so an item that goes straight through
// is sent in cycle 0, read and written in cycle 1, and received in cycle 2.
#pragma once

#include "testbench/harness/lockstep.hpp"

namespace tutti::testbench {

template <class Top>
class Bench : public Lockstep {
 public:
  explicit Bench(uint64_t seed = 1) : Lockstep(seed), dut_(scheduler().template build<Top>()) {
    set_circuit(hw::Lowered<Top>::make_circuit(waveform_path()));
    hw::Lowered<Top>::for_each_pin(*dut_, [this](auto& pin) { this->attach(pin); });
  }

  // The native design, whose Streams and Ports name the pins.
  Top& dut() { return *dut_; }

  template <class End>
  void send(const End& pin, const typename End::Item& item) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(&item);
    input(&pin).waiting.emplace_back(bytes, bytes + sizeof(item));
  }
  template <class End>
  void send_all(const End& pin, const std::vector<typename End::Item>& items) {
    for (const typename End::Item& item : items) send(pin, item);
  }
  // How many items have yet to enter.
  template <class End>
  size_t waiting(const End& pin) {
    return input(&pin).waiting.size();
  }

  // Everything taken from an output so far.
  template <class End>
  const std::vector<typename End::Item>& received(const End& pin) {
    return *static_cast<std::vector<typename End::Item>*>(output(&pin).collected.get());
  }
  // Runs until an output has given `count` items in all.
  template <class End>
  const std::vector<typename End::Item>& receive(const End& pin, size_t count,
                                                 uint64_t limit = 100000) {
    const auto& items = received(pin);
    run_until([&] { return items.size() >= count; }, limit);
    return items;
  }
  // Calls `listener(item)` as each item is taken. What it sends can enter in the next cycle.
  template <class End, class Listener>
  void on_receive(const End& pin, Listener listener) {
    output(&pin).listeners.push_back([listener](const void* item) mutable {
      listener(*static_cast<const typename End::Item*>(item));
    });
  }

  // The cycle in which each item entered an input, or was taken from an output.
  template <class End>
  const std::vector<uint64_t>& cycles(const End& pin) {
    return channel(&pin).cycles;
  }

  using Lockstep::set_stalls;
  template <class End>
  void set_stalls(const End& pin, double chance) {
    channel(&pin).stalls = chance;
  }

 private:
  template <class End>
  void attach(End& pin) {
    using Items = std::vector<typename End::Item>;
    // A kernel's inputs are its Streams, and a top's are its Ports.
    const bool is_input = std::is_base_of_v<hls::Kernel<Top>, Top> !=
                          std::is_same_v<End, hls::Port<typename End::Item>>;
    Channel& added = add_channel(&pin, hls::QueueView::of(pin, scheduler()), is_input);
    const auto items = std::make_shared<Items>();
    added.collected = items;
    added.collect = [list = items.get()](const void* item) {
      list->push_back(*static_cast<const typename End::Item*>(item));
    };
  }

  std::unique_ptr<Top> dut_;
};

}  // namespace tutti::testbench
