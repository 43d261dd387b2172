// The speeds and latencies of everything around the cards.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/cycle.hpp"

namespace tutti::sim {

constexpr std::string_view kDefaultProfile = "alveo-100g";

struct Profile {
  std::string name;
  double clock_mhz = 0;
  double link_gbit_per_s = 0;        // Each way, before the card's own framing.
  double wire_ns = 0;                // From one card's pins to the next card's.
  double switch_hop_ns = 0;          // What each switch between them adds.
  double host_link_gbyte_per_s = 0;  // Each way.
  double register_write_ns = 0;      // From the host to the card's pins.
  double register_write_gap_ns = 0;  // The least time between two writes.
  double register_read_ns = 0;       // There and back.
  double dma_read_ns = 0;            // From the address to the first data.
  double dma_write_ns = 0;           // From the last data until the host sees it.
  double host_copy_gbyte_per_s = 0;  // Infinite if copies are free.
  double host_fold_gbyte_per_s = 0;  // Of the result. Infinite if folds are free.
  double host_message_ns = 0;        // Software, for each message sent or received.

  // Rounds up to whole cycles.
  Cycle cycles(double nanoseconds) const;
  Cycle copy_cycles(size_t bytes) const;
  Cycle fold_cycles(size_t bytes) const;
  double microseconds(Cycle duration) const { return static_cast<double>(duration) / clock_mhz; }
};

std::vector<Profile> built_in_profiles();

// Under the keys that a profile file has for them.
std::vector<std::pair<std::string_view, double>> profile_values(const Profile& profile);

// A built-in profile, `alveo-100g` or `ideal`, or else a TOML file. Throws InputError.
Profile load_profile(const std::string& name_or_path);

}  // namespace tutti::sim
