#include "sim/fault_plan.hpp"

#include <stdexcept>

#include "sim/cluster.hpp"
#include "sim/node.hpp"

namespace tutti::sim {

void Cluster::inject(const Noise& noise) {
  for (const double rate :
       {noise.bit_error_rate, noise.loss_rate, noise.duplication_rate, noise.burst_rate}) {
    const bool is_chance = rate >= 0 && rate <= 1;
    if (!is_chance) throw std::invalid_argument("a rate of faults lies from 0 to 1");
  }
  for (uint32_t node = 0; node < size(); ++node) nodes_[node]->set_noise(noise, node);
}

void Cluster::inject(const Outage& outage) {
  const Cycle start = end_of(now_, outage.delay);
  nodes_.at(outage.node)
      ->add_outage(outage.port, start, end_of(start, outage.duration), outage.garbles);
}

void Cluster::inject(const Stoppage& stoppage) {
  nodes_.at(stoppage.node)->stop(now_, end_of(now_, stoppage.duration));
}

}  // namespace tutti::sim
