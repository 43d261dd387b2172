#include "collectives/models/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "collectives/models/pricing.hpp"
#include "collectives/models/probes.hpp"

namespace tutti::models {
namespace {

constexpr uint64_t kLongBytes = uint64_t{256} * 1024;

class Calibrator {
 public:
  explicit Calibrator(const Calibration& calibration) : calibration_(calibration) {}

  Parameters run() && {
    chore_ = per_round(folding, {.bytes = kChoreBytes});
    parameters_.fold_per_byte = per_round(folding, {.bytes = kLongBytes}) / kLongBytes;
    parameters_.copy_per_byte = per_round(copying, {.bytes = kLongBytes}) / kLongBytes;
    for (uint64_t bytes = kShortestProbeBytes; bytes < kLongestProbeBytes; bytes *= 2) {
      refine(bytes, 2 * bytes, calibration_.most_halvings);
    }
    for (const auto& [bytes, one_way] : one_ways_) {
      const MessageCosts costs = measure(bytes, one_way);
      parameters_.messages.emplace(bytes, costs);
    }
    const Probe once = {.ranks = calibration_.wiring.nodes(), .bytes = kShortestProbeBytes};
    parameters_.per_call =
        std::max(0.0, calibration_.time(ping_pong(once)) - 2 * one_way(kShortestProbeBytes));
    measure_sharing();
    return std::move(parameters_);
  }

 private:
  Probe completed(Probe probe) const {
    constexpr uint32_t kRoundsOfLongMessages = 2;
    probe.ranks = calibration_.wiring.nodes();
    probe.rounds = probe.bytes > 2 * kChoreBytes ? kRoundsOfLongMessages : calibration_.rounds;
    return probe;
  }

  // A difference, so that starting and ending cost nothing.
  template <class Time>
  double per_round(const Time& time, Programs (*programs)(Probe), Probe probe) const {
    probe = completed(probe);
    const uint32_t rounds = probe.rounds;
    const double fewer = time(programs(probe));
    probe.rounds *= 2;
    return std::max(0.0, time(programs(probe)) - fewer) / rounds;
  }
  double per_round(Programs (*programs)(Probe), Probe probe) const {
    return per_round(calibration_.time, programs, probe);
  }

  double one_way_to(uint32_t peer, uint64_t bytes) const {
    return per_round(ping_pong, {.bytes = bytes, .peer = peer}) / 2;
  }

  double one_way(uint64_t bytes) {
    if (!one_ways_.contains(bytes)) one_ways_[bytes] = one_way_to(1, bytes);
    return one_ways_[bytes];
  }

  // After Kielmann, Bal and Verstoep.
  void refine(uint64_t shorter, uint64_t longer, uint32_t halvings) {
    const double expected = (one_way(shorter) + one_way(longer)) / 2;
    const uint64_t middle = (shorter + longer) / 2;
    if (halvings == 0 || middle % kElementBytes != 0) return;
    const double measured = one_way_to(1, middle);
    if (std::abs(measured - expected) <= calibration_.tolerance * measured) return;
    one_ways_[middle] = measured;
    refine(shorter, middle, halvings - 1);
    refine(middle, longer, halvings - 1);
  }

  MessageCosts measure(uint64_t bytes, double one_way) const {
    MessageCosts costs{.one_way = one_way,
                       .gap = per_round(stream_from_busy_sender, {.bytes = bytes})};
    const uint32_t farthest = calibration_.wiring.farthest_from_first();
    const uint32_t further_hops = calibration_.wiring.distance(0, farthest) - 1;
    if (further_hops != 0) {
      costs.per_hop = std::max(0.0, one_way_to(farthest, bytes) - one_way) / further_hops;
    }
    // Hosts whose folds are free cannot be made to wait. Their messages are free as well.
    if (chore_ <= 0) return costs;

    // What a round takes beyond chores that outlast the network.
    const auto beyond_chores = [&](Programs (*programs)(Probe), double to_outlast) {
      const double chores = std::ceil(1.5 * std::max(costs.gap, to_outlast) / chore_);
      const Probe probe = {.bytes = bytes, .chores = static_cast<uint32_t>(chores)};
      return std::max(0.0, per_round(programs, probe) - chores * chore_);
    };
    costs.send_overhead = std::min(costs.gap, beyond_chores(stream_from_busy_sender, one_way));
    costs.receive_overhead = std::min({costs.gap, std::max(0.0, one_way - costs.send_overhead),
                                       beyond_chores(stream_to_busy_receiver, one_way)});
    const MessageCosts& answer =
        parameters_.messages.empty() ? costs : parameters_.messages.begin()->second;
    costs.late_receive =
        beyond_chores(late_receive, one_way + answer.one_way) - answer.send_overhead;
    return costs;
  }

  // The shift that goes farthest in one direction loads the links most.
  void measure_sharing() {
    constexpr double kNoise = 1.1;
    const Wiring& wiring = calibration_.wiring;
    const Probe probe = {.bytes = kLongBytes, .peer = std::max(1U, (wiring.nodes() - 1) / 2)};
    parameters_.shared_per_byte = 1;
    const auto priced = [&](double Price::* part, Costing costing) {
      const auto time = [&](const Programs& programs) {
        return price(programs, wiring, parameters_, costing).*part;
      };
      return per_round(time, shift, probe);
    };
    const double busiest_bytes = priced(&Price::busiest_link, {});
    const double unshared = priced(&Price::time, {.has_global_limit = false});
    const double measured = per_round(shift, probe);
    const bool is_shared = busiest_bytes > 0 && measured > kNoise * unshared;
    parameters_.shared_per_byte = is_shared ? measured / busiest_bytes : 0;
  }

  const Calibration& calibration_;
  Parameters parameters_;
  double chore_ = 0;
  std::map<uint64_t, double> one_ways_;
};

}  // namespace

Parameters calibrate(const Calibration& calibration) {
  return Calibrator(calibration).run();
}

}  // namespace tutti::models
