#include "runtime/core/settings.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <initializer_list>
#include <utility>

#include "collectives/input_error.hpp"

namespace tutti::core {
namespace {

template <class Value>
Value choose(std::string_view text,
             std::initializer_list<std::pair<std::string_view, Value>> choices) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == text) return value;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
  }
  throw InputError(fmt::format("unknown value '{}'; the values are {}", text, names));
}

void parse_device(Settings& settings, std::string_view text) {
  using enum DeviceKind;
  settings.device =
      choose<DeviceKind>(text, {{"auto", kAuto}, {"sim", kSim}, {"xrt", kXrt}, {"none", kNone}});
  if (settings.device == kXrt) {
    throw InputError("this version cannot drive a real card through xrt; sim simulates one");
  }
}

void parse_path(Settings& settings, std::string_view text) {
  using enum Path;
  settings.path = choose<std::optional<Path>>(
      text,
      {{"auto", std::nullopt}, {"card", kCard}, {"shm", kShm}, {"fabric", kFabric}, {"mpi", kMpi}});
}

void parse_alltoall(Settings& settings, std::string_view text) {
  using enum ExchangeMethod;
  using Method = std::optional<ExchangeMethod>;
  const auto named = [](ExchangeMethod method) {
    return std::pair{exchange_method_name(method), Method(method)};
  };
  settings.alltoall = choose<Method>(text, {{"auto", std::nullopt},
                                            named(kPhased),
                                            named(kPhasedAnd),
                                            named(kBarriers),
                                            named(kShift),
                                            named(kRandom)});
}

constexpr Setting kSettings[] = {
    {"--device", "TUTTI_DEVICE", "NAME", "auto (default), sim, xrt or none", parse_device},
    {"--fabric", "TUTTI_FABRIC", "FABRIC",
     "ring:N or torus:XxY (default: the squarest that has one card a rank)",
     [](Settings& settings, std::string_view text) { settings.fabric = Topology::parse(text); }},
    {"--engine", "TUTTI_ENGINE", "NAME", "native (default) or rtl",
     [](Settings& settings, std::string_view text) { settings.engine = text; }},
    {"--profile", "TUTTI_PROFILE", "NAME", "alveo-100g (default), ideal or a file",
     [](Settings& settings, std::string_view text) { settings.profile = text; }},
    {"--clock", "TUTTI_CLOCK", "NAME",
     "free (default), or lockstep: simulated time stands still while any rank is busy",
     [](Settings& settings, std::string_view text) {
       settings.lockstep = choose<bool>(text, {{"free", false}, {"lockstep", true}});
     }},
    {"--path", "TUTTI_PATH", "NAME", "auto (default), or prefer card, shm, fabric or mpi",
     parse_path},
    {"--alltoall", "TUTTI_ALLTOALL", "METHOD",
     "auto (default), phased, phased-and, barriers, shift or random", parse_alltoall},
    {"--report", "TUTTI_REPORT", "FILE", "Write what ran where to this file, as JSON",
     [](Settings& settings, std::string_view text) {
       // The program may change its folder before it ends.
       settings.report = std::filesystem::absolute(text);
     }},
    {"--quiet", "TUTTI_QUIET", nullptr, "Print only warnings and errors",
     [](Settings& settings, std::string_view text) {
       settings.quiet = choose<bool>(text, {{"0", false}, {"1", true}});
     }},
};

}  // namespace

devices::Simulation Settings::simulation(uint32_t ranks) const {
  const Topology topology = fabric ? *fabric : Topology::for_ranks(ranks);
  if (topology.node_count() < ranks) {
    throw InputError(fmt::format("{} ranks need a card each, but {} has {}", ranks, topology.name(),
                                 topology.node_count()));
  }
  return {topology, engine, profile, lockstep};
}

void Setting::apply(Settings& settings, std::string_view text, std::string_view origin) const {
  try {
    if (text.empty()) throw InputError("the value is empty");
    parse(settings, text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin, error.what()));
  }
}

std::span<const Setting> setting_table() {
  return kSettings;
}

Settings read_settings(const std::function<std::string(const char*)>& value_of) {
  Settings settings;
  for (const Setting& setting : kSettings) {
    const std::string text = value_of(setting.variable);
    if (!text.empty()) setting.apply(settings, text, setting.variable);
  }
  return settings;
}

std::string environment_value(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

}  // namespace tutti::core
