// The AXI4-Lite slave: a write a cycle. A doorbell becomes a command with the arguments as they
// stand; other writes become settings. Partial writes are refused. It also keeps the counters and
// the alarm, and is the one kernel that lives through a soft reset.
#pragma once

#include "hls/host/command.hpp"
#include "hls/host/watchdog.hpp"
#include "hls/pins.hpp"

namespace tutti {
namespace hls {

template <int Bits, int Ports, int Listeners>
struct RegisterFile : Kernel<RegisterFile<Bits, Ports, Listeners>> {
  Stream<LiteAddress> write_address;
  Stream<LiteWriteData> write_data;
  Port<WriteResponse> write_response;
  Stream<LiteAddress> read_address;
  Port<LiteReadData> read_data;

  Port<Command> commands;
  Port<Setting> settings[Listeners];
  Stream<Incident> incidents[kCounterCount];
  Stream<EngineCounter> completed;
  Stream<uint32_t> link_alarms[Ports];
  Port<PortRegister> link_queries[Ports];
  Stream<uint32_t> link_answers[Ports];
  // After a halt: the last read has been answered, and the last write.
  Stream<Incident> drained[2];

  void tick() {
    const bool was_running = stage_ == Stage::kRunning;
    const bool was_alarmed = job_.alarmed;
    const uint32_t alarm = job_.alarm;
    if (stage_ == Stage::kRestarting) return restart();
    if (was_running && !was_alarmed) watch();
    discard_alarms();
    job_.starved |= watchdog_.expires();
    if (awaits_link_) {
      pass_answer();
    } else if (was_alarmed && !job_.announced) {
      announce({reg::kAlarm, alarm});
      job_.announced = true;
    } else if (!was_running && job_.drained == 3) {
      stage_ = Stage::kRestarting;
    } else if (was_running && !write_address.empty() && !write_data.empty()) {
      if (!write_response.full()) write(was_alarmed);
    } else if (!read_address.empty() && !read_data.full()) {
      read(alarm);
    }
    count();
  }

  Stream<Incident>& incident(Counter counter) { return incidents[static_cast<int>(counter)]; }

 private:
  enum class Stage : uint8_t { kRunning, kDraining, kRestarting };

  // Long enough to empty this kernel's queues.
  static constexpr uint32_t kRestartCycles = 4;

  struct Job {
    UInt<16> counters[kCounterCount];
    uint32_t completions[kEngineCounterCount] = {};
    UInt<kFirstHarmless> faults;
    UInt<alarm_word::kNode.width> node;
    uint32_t alarm = 0;
    UInt<alarm_word::kCode.width> abort_code;
    UInt<2> drained;
    bool used = false;
    bool aborted = false;
    bool starved = false;
    bool alarmed = false;
    bool announced = false;
  };

  // A halted card may take nothing more, and must still get as far as the write that resets it.
  void write(bool halted) {
    const uint32_t address = write_address.peek().address;
    const LiteWriteData& data = write_data.peek();
    const bool accepted = data.strobe == 0xF && address % 4 == 0 && address != reg::kAlarm;
    const bool is_argument =
        address / (4 * kArgumentCount) == reg::kArguments / (4 * kArgumentCount);
    if (accepted && address == reg::kDoorbell) {
      if (commands.full() && !halted) return;
      Command command = staged_;
      command.doorbell = data.data;
      if (!halted) commands.write(command);
    } else if (accepted && is_argument) {
      staged_.arguments[address / 4 % kArgumentCount] = data.data;
    } else if (accepted) {
      if (has_busy_listener() && !halted && address != reg::kReset) return;
      announce({address, data.data});
      apply({address, data.data});
    }
    write_response.write({accepted ? AxiResponse::kOkay : AxiResponse::kSlaveError});
    write_address.read();
    write_data.read();
  }

  bool has_busy_listener() const {
    bool busy = false;
    for (const Port<Setting>& listener : settings) busy |= listener.full();
    return busy;
  }

  // The links and the DMA kernels always have room, so they never miss a halt.
  void announce(const Setting& setting) {
    for (Port<Setting>& listener : settings) {
      if (!listener.full()) listener.write(setting);
    }
  }

  void apply(const Setting& setting) {
    job_.used |= setting.address == reg::kJobKey;
    if (setting.address == reg::kNode) job_.node = setting.value;
    if (setting.address == reg::kWatchdog) watchdog_.feed(setting.value);
    if (setting.address == reg::kReset) stage_ = Stage::kDraining;
    if (setting.address == reg::kAbort) {
      job_.aborted = true;
      job_.abort_code = setting.value;
    }
  }

  void read(uint32_t alarm) {
    const uint32_t address = read_address.peek().address;
    const uint32_t port = address / kPortBytes % 4;
    const uint32_t which = address % kPortBytes / 4;
    if (address / (4 * kPortBytes) == reg::of_port(0, PortRegister::kStatus) / (4 * kPortBytes) &&
        port < Ports && which < kPortRegisterCount) {
      if (link_queries[port % Ports].full()) return;
      link_queries[port % Ports].write(static_cast<PortRegister>(which));
      awaits_link_ = true;
    } else {
      read_data.write({address == reg::kAlarm ? alarm : value_of(address), AxiResponse::kOkay});
      read_address.read();
    }
  }

  void pass_answer() {
    if (read_address.empty() || read_data.full()) return;
    Stream<uint32_t>& answers = link_answers[read_address.peek().address / kPortBytes % Ports];
    if (answers.empty()) return;
    read_data.write({answers.read(), AxiResponse::kOkay});
    read_address.read();
    awaits_link_ = false;
  }

  uint32_t value_of(uint32_t address) const {
    const uint32_t counter = address / 4 % 32;
    if (address / 128 == reg::kCounters / 128) {
      return counter < kCounterCount ? uint32_t{job_.counters[counter]} : 0;
    }
    if (address / 128 == reg::of_engine(EngineCounter::kBarrier) / 128) {
      return counter < kEngineCounterCount ? job_.completions[counter] : 0;
    }
    switch (address) {
      case reg::kIdentity: return kCardIdentity;
      case reg::kVersion: return kInterfaceVersion;
      case reg::kShape:
        return static_cast<uint32_t>(shape::kWordBytes.put(Word<Bits>::kBytes) |
                                     shape::kPorts.put(Ports) | shape::kGroups.put(kGroupSlots) |
                                     shape::kUsed.put(job_.used) |
                                     shape::kResetting.put(stage_ != Stage::kRunning));
      default: return 0;
    }
  }

  AlarmKind own_fault() const {
    const auto counted = [this](Counter counter) {
      return job_.faults.bit(static_cast<uint32_t>(counter));
    };
    if (counted(Counter::kFailedReads)) return AlarmKind::kFailedRead;
    if (counted(Counter::kFailedWrites)) return AlarmKind::kFailedWrite;
    if (counted(Counter::kUnroutable)) return AlarmKind::kUnroutable;
    if (counted(Counter::kMisplacedBlocks)) return AlarmKind::kMisplacedBlock;
    if (job_.faults != 0) return AlarmKind::kMisuse;
    return job_.starved ? AlarmKind::kMissedHeartbeat : AlarmKind::kAborted;
  }

  void watch() {
    const UInt<Ports> ringing = offering(link_alarms);
    if (job_.faults != 0 || job_.starved || job_.aborted) {
      job_.alarm = alarm_of(own_fault(), job_.node, 0, job_.abort_code);
      job_.alarmed = true;
    } else if (ringing != 0) {
      job_.alarm = link_alarms[lowest_bit(ringing) % Ports].peek();
      job_.alarmed = true;
    }
  }

  void discard_alarms() {
    for (Stream<uint32_t>& source : link_alarms) {
      if (!source.empty()) source.read();
    }
  }

  void count() {
    for (uint32_t counter = 0; counter < kCounterCount; ++counter) {
      if (incidents[counter].empty()) continue;
      incidents[counter].read();
      if (job_.counters[counter] != 0xFFFF) ++job_.counters[counter];
      job_.faults |= uint64_t{1} << counter;
    }
    for (uint32_t half = 0; half < 2; ++half) {
      if (!drained[half].empty()) job_.drained |= uint32_t{drained[half].read().happened} << half;
    }
    if (completed.empty()) return;
    const auto engine = static_cast<uint32_t>(completed.read());
    for (uint32_t each = 0; each < kEngineCounterCount; ++each) {
      if (each == engine) ++job_.completions[each];
    }
  }

  // What the others sent before their reset is thrown away.
  void restart() {
    const bool ends = held_cycles_ == kRestartCycles;
    if (!ends) others_.request();
    held_cycles_ = ends ? 0 : held_cycles_ + 1;
    if (ends) stage_ = Stage::kRunning;
    discard_alarms();
    count();
    job_ = {};
    watchdog_.feed(0);
  }

  static constexpr uint32_t kPortBytes =
      reg::of_port(1, PortRegister::kStatus) - reg::of_port(0, PortRegister::kStatus);

  Command staged_;
  Job job_;
  Watchdog watchdog_;
  Restart others_;
  Stage stage_ = Stage::kRunning;
  UInt<index_bits(kRestartCycles + 1)> held_cycles_;
  bool awaits_link_ = false;
};

}  // namespace hls
}  // namespace tutti
