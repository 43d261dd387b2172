// Finds a profile by name, or reads it from a TOML file.
#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <map>
#include <memory>
#include <optional>

#include "collectives/input_error.hpp"
#include "sim/profile.hpp"

namespace tutti::sim {
namespace {

constexpr int64_t kFormat = 1;
constexpr size_t kMaxFileBytes = size_t{64} * 1024;

struct Quantity {
  std::string_view key;
  double Profile::* member;
  double least;
  double most;
};

// The ranges are wide, but catch a value in the wrong unit, such as hertz or seconds.
constexpr double kLeastNs = 0.1;
constexpr double kMostNs = 1e6;
constexpr double kLeastRate = 0.01;
constexpr double kMostRate = 1e4;
constexpr std::array<Quantity, 12> kQuantities = {{
    {"clock_mhz", &Profile::clock_mhz, 1, 1e4},
    {"link_gbit_per_s", &Profile::link_gbit_per_s, kLeastRate, kMostRate},
    {"wire_ns", &Profile::wire_ns, kLeastNs, kMostNs},
    {"host_link_gbyte_per_s", &Profile::host_link_gbyte_per_s, kLeastRate, kMostRate},
    {"register_write_ns", &Profile::register_write_ns, kLeastNs, kMostNs},
    {"register_write_gap_ns", &Profile::register_write_gap_ns, kLeastNs, kMostNs},
    {"register_read_ns", &Profile::register_read_ns, kLeastNs, kMostNs},
    {"dma_read_ns", &Profile::dma_read_ns, kLeastNs, kMostNs},
    {"dma_write_ns", &Profile::dma_write_ns, kLeastNs, kMostNs},
    {"host_copy_gbyte_per_s", &Profile::host_copy_gbyte_per_s, kLeastRate,
     std::numeric_limits<double>::infinity()},
    {"host_fold_gbyte_per_s", &Profile::host_fold_gbyte_per_s, kLeastRate,
     std::numeric_limits<double>::infinity()},
    {"host_message_ns", &Profile::host_message_ns, 0, kMostNs},
}};

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lowered;
}

std::optional<Profile> find_built_in(std::string_view name) {
  for (const Profile& profile : built_in_profiles()) {
    if (profile.name == lower_case(name)) return profile;
  }
  return std::nullopt;
}

std::string built_in_names() {
  std::string names;
  for (const Profile& profile : built_in_profiles()) {
    names += (names.empty() ? "" : ", ") + profile.name;
  }
  return names;
}

std::string read_file(const std::string& path) {
  const auto close = [](std::FILE* opened) { std::fclose(opened); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  std::string text(kMaxFileBytes + 1, '\0');
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    const std::string reason = std::strerror(errno);
    throw InputError(fmt::format("profile '{}' is neither built in ({}) nor a readable file: {}",
                                 path, built_in_names(), reason));
  }
  if (text.size() > kMaxFileBytes) {
    throw InputError(
        fmt::format("{}: a profile has at most {} KiB of text", path, kMaxFileBytes / 1024));
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError(fmt::format("{}: not UTF-8 text; save the profile as UTF-8", path));
  }
  return text;
}

class ProfileFile {
 public:
  explicit ProfileFile(const std::string& path) : path_(path), table_(parse(path)) {
    for (const auto& [key, value] : table_) {
      const std::string name = lower_case(key.str());
      if (!values_.emplace(name, &value).second) refuse(name, value, "given twice");
    }
  }

  Profile profile() {
    check_format();
    const bool has_base = values_.contains("base");
    Profile profile = base();
    profile.name = path_;
    std::string_view missing;
    for (const Quantity& quantity : kQuantities) {
      if (const toml::node* value = take(quantity.key)) {
        profile.*quantity.member = number(quantity, *value);
      } else if (!has_base && missing.empty()) {
        missing = quantity.key;
      }
    }
    refuse_unknown_keys();
    if (!missing.empty()) {
      throw InputError(fmt::format("{}: {} is missing; give it, or start from base = \"{}\"", path_,
                                   missing, kDefaultProfile));
    }
    return profile;
  }

 private:
  static toml::table parse(const std::string& path) {
    const std::string text = read_file(path);
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& error) {
      throw InputError(
          fmt::format("{}:{}: {}", path, error.source().begin.line, error.description()));
    }
  }

  [[noreturn]] void refuse(std::string_view key, const toml::node& value,
                           std::string_view reason) const {
    throw InputError(fmt::format("{}:{}: {}: {}", path_, value.source().begin.line, key, reason));
  }

  const toml::node* take(std::string_view key) {
    const auto entry = values_.extract(std::string(key));
    return entry ? entry.mapped() : nullptr;
  }

  void check_format() {
    const toml::node* format = take("format");
    if (format == nullptr) {
      throw InputError(
          fmt::format("{}: format is missing; start the file with format = {}", path_, kFormat));
    }
    if (!format->is_number() || format->value<int64_t>() != kFormat) {
      refuse("format", *format,
             fmt::format("this version of Tutti reads only format = {}", kFormat));
    }
  }

  Profile base() {
    const toml::node* name = take("base");
    if (name == nullptr) return {};
    const std::optional<Profile> profile = find_built_in(name->value_or(std::string()));
    if (!profile) refuse("base", *name, "must be a built-in profile: " + built_in_names());
    return *profile;
  }

  double number(const Quantity& quantity, const toml::node& value) const {
    if (!value.is_number()) refuse(quantity.key, value, "must be a number, without quotes or unit");
    const double given = value.value_or(std::numeric_limits<double>::quiet_NaN());
    if (given > 0 && given < kLeastNs && quantity.least == 0) {
      refuse(quantity.key, value, fmt::format("{} is neither 0 nor at least {}", given, kLeastNs));
    }
    if (given >= quantity.least && given <= quantity.most) return given;
    refuse(quantity.key, value,
           fmt::format("{} is not between {} and {}", given, quantity.least, quantity.most));
  }

  void refuse_unknown_keys() const {
    if (values_.empty()) return;
    std::string known = "format, base";
    for (const Quantity& quantity : kQuantities) known += fmt::format(", {}", quantity.key);
    const auto& [key, value] = *std::ranges::min_element(
        values_, {}, [](const auto& entry) { return entry.second->source().begin.line; });
    refuse(key, *value, "unknown key; the keys are " + known);
  }

  std::string path_;
  toml::table table_;
  std::map<std::string, const toml::node*> values_;  // Those not yet taken, by lower-case key.
};

}  // namespace

std::vector<std::pair<std::string_view, double>> profile_values(const Profile& profile) {
  std::vector<std::pair<std::string_view, double>> values;
  for (const Quantity& quantity : kQuantities)
    values.emplace_back(quantity.key, profile.*quantity.member);
  return values;
}

Profile load_profile(const std::string& name_or_path) {
  if (const std::optional<Profile> profile = find_built_in(name_or_path)) return *profile;
  return ProfileFile(name_or_path).profile();
}

}  // namespace tutti::sim
