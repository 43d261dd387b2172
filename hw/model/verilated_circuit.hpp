// For generated code only: a Circuit over the class that Verilator made.
#pragma once

#include <verilated.h>
#if VM_TRACE
#include <verilated_vcd_c.h>
#endif
#ifdef TUTTI_COVERAGE_FOLDER
#include <unistd.h>
#include <verilated_cov.h>
#endif

#include <stdexcept>

#include "hw/model/circuit.hpp"

namespace tutti::hw {

template <class Rtl>
class VerilatedCircuit final : public Circuit {
 public:
  explicit VerilatedCircuit(const std::string& waveform) {
    // A context otherwise starts a thread for each processor.
    context_.threads(1);
    context_.traceEverOn(!waveform.empty());
    rtl_ = std::make_unique<Rtl>(&context_);
    rtl_->reset = 1;
    clock();
    rtl_->reset = 0;
    if (!waveform.empty()) start_waveform(waveform);
  }
  ~VerilatedCircuit() override {
    // A model's scopes leave the thread's current context, which may belong to another circuit.
    Verilated::threadContextp(&context_);
    rtl_->final();
#ifdef TUTTI_COVERAGE_FOLDER
    static int circuits = 0;
    const std::string name = std::to_string(getpid()) + "_" + std::to_string(circuits++);
    context_.coveragep()->write((TUTTI_COVERAGE_FOLDER "/" + name + ".dat").c_str());
#endif
  }

  Rtl& rtl() { return *rtl_; }

  void clock() override {
    settle(0);
    settle(1);
  }

 private:
  void settle(uint8_t level) {
    rtl_->clk = level;
    rtl_->eval();
#if VM_TRACE
    if (waveform_) waveform_->dump(kPicosecondsPerEdge * edges_++);
#endif
  }

#if VM_TRACE
  static constexpr uint64_t kPicosecondsPerEdge = 2000;

  void start_waveform(const std::string& path) {
    waveform_ = std::make_unique<VerilatedVcdC>();
    rtl_->trace(waveform_.get(), /*levels=*/99);
    waveform_->open(path.c_str());
    if (!waveform_->isOpen()) throw std::runtime_error("cannot write " + path);
  }
#else
  void start_waveform(const std::string& /*path*/) {
    throw std::runtime_error(
        "this RTL was built without waveforms; configure with -DTUTTI_WAVEFORMS=ON");
  }
#endif

  VerilatedContext context_;
  std::unique_ptr<Rtl> rtl_;
#if VM_TRACE
  std::unique_ptr<VerilatedVcdC> waveform_;
  uint64_t edges_ = 0;
#endif
};

}  // namespace tutti::hw
