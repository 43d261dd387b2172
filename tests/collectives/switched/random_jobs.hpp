// Seeded jobs and damage. No distribution of the standard library is used, because they differ.
#pragma once

#include <algorithm>
#include <random>

#include "collectives/switched/generators.hpp"

namespace tutti::switched::test {

inline Network fat_tree(std::string_view name) {
  return make_fat_tree(FatTreeShape::parse(name));
}

inline Job shuffled(Job job, std::mt19937& random) {
  for (size_t left = job.size(); left > 1; --left) std::swap(job[left - 1], job[random() % left]);
  return job;
}

// Any `size` hosts, all equally likely, in the order of their numbers.
inline Job random_job(const Network& network, size_t size, std::mt19937& random) {
  Job job = shuffled(network.hosts(), random);
  job.resize(size);
  std::ranges::sort(job);
  return job;
}

// Of any size from 2 hosts to all but one.
inline Job random_job(const Network& network, std::mt19937& random) {
  return random_job(network, 2 + random() % (network.hosts().size() - 2), random);
}

inline void cut_a_trunk(Network& network, std::mt19937& random) {
  const Node at = network.switches()[random() % network.switches().size()];
  const std::vector<Port> trunks = network.trunks(at);
  if (!trunks.empty()) network.disconnect({at, trunks[random() % trunks.size()]});
}

}  // namespace tutti::switched::test
