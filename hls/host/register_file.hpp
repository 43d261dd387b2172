// The AXI4-Lite slave: a write a cycle. A doorbell becomes a command with the arguments as they
// stand; other writes become settings. Partial writes are refused. It also keeps the counters.
#pragma once

#include "hls/host/command.hpp"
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
  // By Counter, less those of ports that the card lacks.
  Stream<Incident> bad_frames[Ports];
  Stream<Incident> incidents[kCounterCount - 4];
  Port<Incident> first_fault;

  void tick() {
    if (!write_address.empty() && !write_data.empty()) {
      if (!write_response.full()) write();
    } else if (!read_address.empty() && !read_data.full()) {
      read_data.write({value_of(read_address.read().address), AxiResponse::kOkay});
    }
    if (!told_of_fault_ && (counted_ & low_mask(kFirstHarmless)) != 0 && !first_fault.full()) {
      first_fault.write({});
      told_of_fault_ = true;
    }
    for (int port = 0; port < Ports; ++port) count(port, bad_frames[port]);
    for (uint32_t counter = 4; counter < kCounterCount; ++counter) {
      count(counter, incidents[counter - 4]);
    }
  }

  Stream<Incident>& incident(Counter counter) { return incidents[static_cast<int>(counter) - 4]; }

 private:
  static_assert(static_cast<int>(Counter::kBadFramesPort3) == 3, "the ports' counters come first");

  void write() {
    const uint32_t address = write_address.peek().address;
    const LiteWriteData& data = write_data.peek();
    const bool whole = data.strobe == 0xF && address % 4 == 0;
    const bool is_argument =
        address / (4 * kArgumentCount) == reg::kArguments / (4 * kArgumentCount);
    if (whole && address == reg::kDoorbell) {
      if (commands.full()) return;
      Command command = staged_;
      command.doorbell = data.data;
      commands.write(command);
    } else if (whole && is_argument) {
      staged_.arguments[address / 4 % kArgumentCount] = data.data;
    } else if (whole && !announce({address, data.data})) {
      return;
    }
    write_response.write({whole ? AxiResponse::kOkay : AxiResponse::kSlaveError});
    write_address.read();
    write_data.read();
  }

  bool announce(const Setting& setting) {
    bool blocked = false;
    for (const Port<Setting>& listener : settings) blocked |= listener.full();
    if (blocked) return false;
    for (Port<Setting>& listener : settings) listener.write(setting);
    used_ |= setting.address == reg::kJobKey;
    return true;
  }

  uint32_t value_of(uint32_t address) const {
    const uint32_t counter = address / 4 % 32;
    if (address / 128 == reg::kCounters / 128) {
      return counter < kCounterCount ? uint32_t{counters_[counter]} : 0;
    }
    switch (address) {
      case reg::kIdentity: return kCardIdentity;
      case reg::kVersion: return kInterfaceVersion;
      case reg::kShape:
        return static_cast<uint32_t>(shape::kWordBytes.put(Word<Bits>::kBytes) |
                                     shape::kPorts.put(Ports) | shape::kGroups.put(kGroupSlots) |
                                     shape::kUsed.put(used_));
      case reg::kFaults: return counted_;
      default: return 0;
    }
  }

  void count(uint32_t counter, Stream<Incident>& source) {
    if (source.empty()) return;
    source.read();
    if (counters_[counter] != 0xFFFF) ++counters_[counter];
    counted_ |= uint64_t{1} << counter;
  }

  Command staged_;
  UInt<16> counters_[kCounterCount];
  UInt<kCounterCount> counted_;
  bool told_of_fault_ = false;
  bool used_ = false;
};

}  // namespace hls
}  // namespace tutti
