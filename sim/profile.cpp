#include "sim/profile.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tutti::sim {
namespace {

// So that the error of a floating-point product never adds a cycle.
constexpr double kSlack = 1e-6;

Profile alveo_100g() {
  return {.name = std::string(kDefaultProfile),
          .clock_mhz = 250,
          .link_gbit_per_s = 95,
          .wire_ns = 520,
          .switch_hop_ns = 90,
          .host_link_gbyte_per_s = 11.5,
          .register_write_ns = 500,
          .register_write_gap_ns = 20,
          .register_read_ns = 1600,
          .dma_read_ns = 900,
          .dma_write_ns = 500,
          .host_copy_gbyte_per_s = 10,
          .host_fold_gbyte_per_s = 10,
          .host_message_ns = 200};
}

// Every link moves a word a cycle, so that only the card's own logic shows.
Profile ideal() {
  constexpr double kCycleNs = 4;
  return {.name = "ideal",
          .clock_mhz = 250,
          .link_gbit_per_s = 128,
          .wire_ns = 4 * kCycleNs,
          .switch_hop_ns = 4 * kCycleNs,
          .host_link_gbyte_per_s = 16,
          .register_write_ns = kCycleNs,
          .register_write_gap_ns = kCycleNs,
          .register_read_ns = 2 * kCycleNs,
          .dma_read_ns = 2 * kCycleNs,
          .dma_write_ns = kCycleNs,
          .host_copy_gbyte_per_s = std::numeric_limits<double>::infinity(),
          .host_fold_gbyte_per_s = std::numeric_limits<double>::infinity(),
          .host_message_ns = 0};
}

}  // namespace

Cycle Profile::cycles(double nanoseconds) const {
  if (nanoseconds <= 0) return 0;
  return static_cast<Cycle>(std::max(1.0, std::ceil(nanoseconds * clock_mhz / 1000 - kSlack)));
}

Cycle Profile::copy_cycles(size_t bytes) const {
  return cycles(static_cast<double>(bytes) / host_copy_gbyte_per_s);
}

Cycle Profile::fold_cycles(size_t bytes) const {
  return cycles(static_cast<double>(bytes) / host_fold_gbyte_per_s);
}

std::vector<Profile> built_in_profiles() {
  return {alveo_100g(), ideal()};
}

}  // namespace tutti::sim
