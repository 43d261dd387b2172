// The faults that a user asks for: KIND:KEY=VALUE:KEY=VALUE, with commas between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/devices/quantities.hpp"

namespace tutti::devices {

constexpr size_t kMostInjectedFaults = 64;

// Trivially copyable, since it reaches the simulator in shared memory.
struct InjectedFault {
  enum class Kind : uint8_t {
    kBurst,
    kDropout,
    kLateReset,
    kStalledHost,
    // These end the job.
    kDeadCable,
    kDeadCard,
    kDeadHost,
    kDmaRead,
    kDmaWrite,
  };

  bool is_fatal() const { return kind >= Kind::kDeadCable; }
  bool is_on_cable() const {
    return kind == Kind::kBurst || kind == Kind::kDropout || kind == Kind::kDeadCable;
  }
  bool is_on_host() const { return kind == Kind::kStalledHost || kind == Kind::kDeadHost; }
  std::string_view name() const;

  Kind kind = Kind::kBurst;
  // Users give the rank of a host's fault and the card of any other. Settings finds the other one.
  uint32_t card = 0;
  uint32_t rank = 0;
  uint32_t port = 0;
  // With neither, it is there from power-up.
  std::optional<Seconds> at = std::nullopt;     // From the end of start-up.
  std::optional<uint64_t> call = std::nullopt;  // As `rank` makes this collective call, from 1.
  Seconds length = {};
};

// Throws InputError.
std::vector<InjectedFault> parse_faults(std::string_view text);

}  // namespace tutti::devices
