// Walks the switch through a schedule, by the tails that pass this card and nothing else.
//
// Every input and every output has a place in the schedule and a sticky bit, which its phase's tail
// sets. An output is connected to its input only while both are in the same phase, so phases never
// mix. A port skips a phase in which it is idle in one cycle.
//
// An exchange claims the switch before it lets the other members send, and holds it until its run
// ends or it is cancelled. At other times the crossbar drains, which also runs out a cancelled run.
#pragma once

#include "hls/common/wiring.hpp"
#include "hls/interface/exchange.hpp"

namespace tutti {
namespace hls {

using PhaseNumber = UInt<index_bits(kMaxPhases + 1)>;
using Feeder = UInt<phase_entry::kFeeder.width>;

struct PhaseRun {
  PhaseNumber first;
  PhaseNumber end;
  Slot slot;
  bool together = false;  // PhaseRule::kAllPorts
};

// A message's last word has left by an output.
struct Tail {
  bool passed = true;
};

// The input that feeds an output, on a card that may lack the ports of the y axis.
template <int Ports>
constexpr uint32_t feeding_end(uint32_t output, uint32_t feeder) {
  return phase_entry::input_of(output, feeder % Ports);
}

template <int Ports>
struct PhaseSequencer : Kernel<PhaseSequencer<Ports>> {
  static constexpr int kEnds = Ports + 1;

  Stream<Setting> settings;
  Stream<bool> claims;
  Stream<PhaseRun> runs;  // One for each claim at most.
  Port<bool> drains;
  Port<Feeder> connections[kEnds];
  Stream<Tail> tails[kEnds];
  Port<Slot> finished;
  Port<Incident> bad_entries;

  void tick() {
    if (!settings.empty() && !bad_entries.full()) apply(settings.read());
    if (draining_ == claimed_ && !drains.full()) {
      draining_ = !claimed_;
      drains.write(draining_);
    }
    if (running_) {
      const EndMask left = offering(tails);
      const EndMask emptied = left != 0 ? take_tails(left) : EndMask{};
      connect_outputs();
      advance();
      sticky_outputs_ |= left;
      sticky_inputs_ |= emptied;
    } else if (!runs.empty()) {
      start(runs.read());
    }
    if (!claims.empty()) claimed_ = claims.read();
  }

 private:
  using EndMask = UInt<kEnds>;
  using Route = UInt<phase_entry::kRouteBits>;
  static constexpr uint32_t kAllEnds = (1U << kEnds) - 1;

  void start(const PhaseRun& run) {
    run_ = run;
    for (int end = 0; end < kEnds; ++end) {
      input_phases_[end] = run.first;
      output_phases_[end] = run.first;
    }
    running_ = true;
  }

  void connect_outputs() {
    for (uint32_t output = 0; output < kEnds; ++output) {
      if (!busy_outputs_.bit(output) || connected_.bit(output) || connections[output].full()) {
        continue;
      }
      bool in_step = false;
      for (uint32_t feeder = 0; feeder < Ports; ++feeder) {
        in_step |= feeders_[output] == feeder &&
                   input_phases_[feeding_end<Ports>(output, feeder)] == output_phases_[output];
      }
      if (!in_step) continue;
      connections[output].write(feeders_[output]);
      connected_ |= 1U << output;
    }
  }

  void advance() {
    const EndMask clear_inputs = sticky_inputs_ | ~busy_inputs_;
    const EndMask clear_outputs = sticky_outputs_ | ~busy_outputs_;
    const bool all_clear = clear_inputs == kAllEnds;
    if (run_.together && !all_clear) return;
    bool at_end = true;
    for (uint32_t end = 0; end < kEnds; ++end) {
      const bool input_ended = input_phases_[end] == run_.end;
      const bool output_ended = output_phases_[end] == run_.end;
      at_end &= input_ended && output_ended;
      if (clear_inputs.bit(end) && !input_ended) advance_input(end);
      if (clear_outputs.bit(end) && !output_ended) advance_output(end);
    }
    if (at_end && all_clear && !finished.full()) {
      finished.write(run_.slot);
      running_ = false;
      claimed_ = false;
    }
  }

  static EndMask with(EndMask mask, uint32_t end, bool value) {
    return (mask & ~(1U << end)) | uint32_t{value} << end;
  }

  void advance_input(uint32_t end) {
    busy_inputs_ = with(busy_inputs_, end, masks_[end].get(input_phases_[end]));
    sticky_inputs_ = with(sticky_inputs_, end, false);
    ++input_phases_[end];
  }

  void advance_output(uint32_t end) {
    const Route route = routes_[end].get(output_phases_[end]);
    feeders_[end] = phase_entry::kFeeder.get(route) % Ports;
    busy_outputs_ = with(busy_outputs_, end, phase_entry::kBusy.get(route) != 0);
    sticky_outputs_ = with(sticky_outputs_, end, false);
    connected_ = with(connected_, end, false);
    ++output_phases_[end];
  }

  // Returns the inputs that they came from.
  EndMask take_tails(EndMask outputs) {
    uint32_t inputs = 0;
    for (uint32_t output = 0; output < kEnds; ++output) {
      if (!outputs.bit(output)) continue;
      tails[output].read();
      inputs |= 1U << feeding_end<Ports>(output, feeders_[output]);
    }
    return inputs;
  }

  void apply(const Setting& setting) {
    if (setting.address != reg::kPhase) return;
    const uint32_t phase = phase_entry::kNumber.get(setting.value);
    Route routes[kEnds];
    EndMask inputs;
    EndMask shared;
    for (uint32_t output = 0; output < kEnds; ++output) {
      routes[output] = setting.value >> output * phase_entry::kRouteBits;
      const uint32_t input = phase_entry::kBusy.get(routes[output]) << feeding_end<Ports>(
                                 output, phase_entry::kFeeder.get(routes[output]));
      shared |= inputs & input;
      inputs |= input;
    }
    // Two outputs on one input would each take a part of a packet, and wait for the rest for ever.
    if (shared != 0 || phase >= kMaxPhases || claimed_ || running_) return bad_entries.write({});
    for (uint32_t end = 0; end < kEnds; ++end) {
      routes_[end].set(phase, routes[end]);
      masks_[end].set(phase, inputs.bit(end));
    }
  }

  Table<Route, kMaxPhases> routes_[kEnds];
  Table<bool, kMaxPhases> masks_[kEnds];

  PhaseRun run_;
  bool running_ = false;
  bool claimed_ = false;
  bool draining_ = true;  // As the crossbar was last told.
  // Each is one past the phase that its port is in.
  PhaseNumber input_phases_[kEnds];
  PhaseNumber output_phases_[kEnds];
  EndMask busy_inputs_;
  EndMask busy_outputs_;
  EndMask sticky_inputs_;
  EndMask sticky_outputs_;
  EndMask connected_;
  Feeder feeders_[kEnds];
};

}  // namespace hls
}  // namespace tutti
