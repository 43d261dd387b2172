#include "collectives/models/model.hpp"

#include <algorithm>
#include <iterator>

namespace tutti::models {
namespace {

constexpr double MessageCosts::* kCosts[] = {
    &MessageCosts::one_way, &MessageCosts::send_overhead, &MessageCosts::receive_overhead,
    &MessageCosts::gap,     &MessageCosts::per_hop,       &MessageCosts::late_receive};

// A message that takes `longer` more than a short one, and never waits for its receive.
MessageCosts stretched(MessageCosts costs, double longer) {
  costs.one_way += longer;
  costs.gap += longer;
  costs.late_receive = costs.receive_overhead;
  return costs;
}

}  // namespace

MessageCosts Parameters::at(uint64_t bytes) const {
  auto above = messages.lower_bound(bytes);
  if (above == messages.begin()) return above->second;
  const bool is_beyond = above == messages.end();
  if (is_beyond) --above;
  const auto below = std::prev(above);
  const double share =
      static_cast<double>(bytes - below->first) / static_cast<double>(above->first - below->first);
  MessageCosts costs = below->second;
  for (const auto cost : kCosts) {
    costs.*cost += (above->second.*cost - costs.*cost) * share;
    // Noise must not make the longest messages free.
    if (is_beyond) costs.*cost = std::max(costs.*cost, above->second.*cost);
  }
  return costs;
}

double Parameters::gap_per_byte() const {
  const auto& [longest, costs] = *messages.rbegin();
  return std::max(0.0, costs.gap - messages.begin()->second.gap) / static_cast<double>(longest);
}

MessageCosts costs_under(Model model, const Parameters& parameters, uint64_t bytes) {
  const MessageCosts shortest = parameters.messages.begin()->second;
  const double streaming = static_cast<double>(bytes) * parameters.gap_per_byte();
  switch (model) {
    case Model::kHockney:
      return stretched(
          {.one_way = shortest.one_way, .gap = shortest.one_way, .per_hop = shortest.per_hop},
          streaming);
    case Model::kLogP: {
      const MessageCosts packet = parameters.at(kLogPBytes);
      const uint64_t further_packets = bytes == 0 ? 0 : (bytes - 1) / kLogPBytes;
      return stretched(packet, static_cast<double>(further_packets) * packet.gap);
    }
    case Model::kLogGP: return stretched(shortest, streaming);
    case Model::kPLogP: break;
  }
  return parameters.at(bytes);
}

}  // namespace tutti::models
