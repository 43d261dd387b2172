// Prints the CPU time that one member takes to plan an exchange on fattree:8x8, at best of five.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <string>

#include "collectives/irregular/generators.hpp"
#include "collectives/irregular/planner.hpp"

int main() {
  using namespace tutti;
  using namespace irregular;
  constexpr uint64_t kMeanWords = 1024;
  std::vector<uint32_t> nodes(64);
  std::iota(nodes.begin(), nodes.end(), 0);
  const Paths paths(Topology::parse("fattree:8x8"), nodes);
  for (const Pattern pattern : {Pattern::kSkewed, Pattern::kSparse}) {
    const Matrix words = generate(pattern, 64, kMeanWords, 1);
    for (const ExchangeMethod method : kExchangeMethods) {
      if (!is_timed(method)) continue;
      double best = 1e9;
      size_t moves = 0;
      for (int trial = 0; trial < 5; ++trial) {
        const std::clock_t start = std::clock();
        moves = 0;
        for (const Stage& stage : plan(method, words, paths)) {
          moves += itinerary(stage, 64, pace_of(method, paths), 0).moves.size();
        }
        best = std::min(best, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
      }
      std::printf("%-8s%-11s%8.2f ms%6zu steps\n",
                  std::string(kPatternNames.at(static_cast<size_t>(pattern))).c_str(),
                  std::string(exchange_method_name(method)).c_str(), best, moves);
    }
  }
}
