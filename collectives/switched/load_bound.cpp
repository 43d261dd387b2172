#include "collectives/switched/load_bound.hpp"

#include <algorithm>

namespace tutti::switched {

LoadBounds::LoadBounds(const FatTree& tree)
    : tree_(tree), leaf_cables_(tree.network().nodes()), pod_cables_(tree.network().nodes()) {
  for (const Node at : tree.network().switches()) {
    for (const Port port : tree.uplinks(at)) {
      if (port == kNoPort) continue;
      ++(tree.level(at) == kLeafLevel ? leaf_cables_[at] : pod_cables_[tree.pod(at)]);
    }
  }
}

LoadBound LoadBounds::of_step(const Step& step) const {
  const Network& network = tree_.network();
  LoadBound bound{.load = step.empty() ? 0U : 1U};
  for (const bool whole_pod : {false, true}) {
    const auto group_of = [&](Node leaf) { return whole_pod ? tree_.pod(leaf) : leaf; };
    std::vector<uint32_t> leaving(network.nodes());
    std::vector<uint32_t> entering(network.nodes());
    for (const Message& message : step) {
      const Node from = group_of(network.switch_of(message.source));
      const Node to = group_of(network.switch_of(message.destination));
      leaving[from] += from != to;
      entering[to] += from != to;
    }
    for (const Node leaf : tree_.leaves()) {
      const Node group = group_of(leaf);
      const uint32_t messages = std::max(leaving[group], entering[group]);
      const uint32_t cables = (whole_pod ? pod_cables_ : leaf_cables_)[group];
      if (messages <= bound.load * cables) continue;
      bound = {(messages + cables - 1) / cables, leaf, whole_pod, messages, cables};
    }
  }
  return bound;
}

LoadBound LoadBounds::of_shifts(const Job& job) const {
  const auto ranks = static_cast<uint32_t>(job.size());
  LoadBound worst;
  // A shift and its opposite have the same messages, reversed.
  for (uint32_t distance = ranks / 2; distance >= 1; --distance) {
    const LoadBound bound = of_step(shift_step(job, distance, ranks));
    if (bound.load > worst.load) worst = bound;
  }
  return worst;
}

}  // namespace tutti::switched
