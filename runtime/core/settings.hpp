// What the user can set. Each setting is an option of `tutti run` and a TUTTI_* variable.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "collectives/exchange_method.hpp"
#include "collectives/topology.hpp"
#include "runtime/core/path.hpp"
#include "runtime/devices/simulated_card.hpp"

namespace tutti::core {

enum class DeviceKind : uint8_t { kAuto, kSim, kXrt, kNone };

struct Settings {
  DeviceKind device = DeviceKind::kAuto;
  std::optional<Topology> fabric;
  // The simulator checks these two.
  std::string engine = "native";
  std::string profile = "alveo-100g";
  bool lockstep = false;
  std::optional<Path> path;
  std::optional<ExchangeMethod> alltoall;
  std::filesystem::path report;  // Absolute, or empty for none.
  bool quiet = false;

  // Throws InputError if the fabric has too few cards.
  devices::Simulation simulation(uint32_t ranks) const;
};

struct Setting {
  const char* option;
  const char* variable;
  const char* placeholder;  // Null for a flag.
  const char* help;
  void (*parse)(Settings&, std::string_view text);

  // Throws an InputError that starts with `origin`, the option or the variable.
  void apply(Settings& settings, std::string_view text, std::string_view origin) const;
};

std::span<const Setting> setting_table();

// `value_of` gives a variable's value; an empty one leaves the default. Throws InputError.
Settings read_settings(const std::function<std::string(const char* variable)>& value_of);

// Empty if it is not set.
std::string environment_value(const char* variable);

}  // namespace tutti::core
