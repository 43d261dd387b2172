#include "collectives/irregular/generators.hpp"

#include <random>
#include <vector>

namespace tutti::irregular {
namespace {

Matrix draw_weights(Pattern pattern, uint32_t members, uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto rarely = [&](uint64_t rare, uint64_t usual) {
    return random() % 8 == 0 ? rare : usual;
  };
  std::vector<uint64_t> sending(members, 1);
  std::vector<uint64_t> receiving(members, 1);
  for (uint32_t member = 0; pattern == Pattern::kHotspot && member < members; ++member) {
    sending[member] = rarely(4, 1);
    receiving[member] = rarely(4, 1);
  }
  Matrix weights(members);
  for (uint32_t from = 0; from < members; ++from) {
    for (uint32_t to = 0; to < members; ++to) {
      uint64_t weight = pattern == Pattern::kUniform ? 1 : 32 + random() % 65;
      if (pattern == Pattern::kSkewed) weight *= rarely(16, 1);
      if (pattern == Pattern::kSparse) weight *= rarely(1, 0);
      weights.at(from, to) = from == to ? 0 : weight * sending[from] * receiving[to];
    }
  }
  return weights;
}

}  // namespace

Matrix generate(Pattern pattern, uint32_t members, uint64_t mean, uint64_t seed) {
  Matrix matrix = draw_weights(pattern, members, seed);
  const uint64_t blocks = matrix.nonempty_blocks();
  const uint64_t total = matrix.total();
  for (uint32_t from = 0; from < members && total != 0; ++from) {
    for (uint32_t to = 0; to < members; ++to) {
      // In two parts, since the whole product may not fit.
      const uint64_t share = matrix.at(from, to) * mean;
      matrix.at(from, to) = share / total * blocks + divide_up(share % total * blocks, total);
    }
  }
  return matrix;
}

}  // namespace tutti::irregular
