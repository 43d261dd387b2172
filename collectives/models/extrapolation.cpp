#include "collectives/models/extrapolation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "collectives/models/pricing.hpp"

namespace tutti::models {
namespace {

// Pricing starts on a network of at most so many nodes, and goes on to at least the next larger.
constexpr uint32_t kFewNodes = 32;
// Writing a list takes time with the square of its messages in flight.
constexpr size_t kLongestList = 8192;

struct Rung {
  uint32_t nodes = 0;
  Price price = {};
  size_t first_list = 0;  // The root's steps.
};

// Along the power law through two rungs.
template <class Value>
double extended(const Rung& lower, const Rung& upper, uint32_t nodes, const Value& value) {
  const auto from = static_cast<double>(value(lower));
  const auto to = static_cast<double>(value(upper));
  if (from <= 0 || to <= from) return to;
  const double power = std::log(to / from) / std::log(1.0 * upper.nodes / lower.nodes);
  return to * std::pow(1.0 * nodes / upper.nodes, power);
}

}  // namespace

Prediction predict(const steps::Algorithm& algorithm, uint64_t bytes, const Wiring& wiring,
                   const Parameters& parameters, uint64_t most_work) {
  std::vector<Wiring> ladder = {wiring};
  while (ladder.back().nodes() > kFewNodes) ladder.push_back(ladder.back().quartered());

  Rung lower;
  Rung upper;
  for (; !ladder.empty(); ladder.pop_back()) {
    const uint32_t nodes = ladder.back().nodes();
    const auto exceeds = [&](const auto& value, uint64_t most) {
      return extended(lower, upper, nodes, value) > static_cast<double>(most);
    };
    if (lower.nodes != 0 &&
        (exceeds([](const Rung& rung) { return rung.price.work; }, most_work) ||
         exceeds([](const Rung& rung) { return rung.first_list; }, kLongestList))) {
      break;
    }
    const Programs programs = programs_of(algorithm, nodes, bytes);
    lower = upper;
    upper = {nodes, price(programs, ladder.back(), parameters), programs.list_of(0).steps.size()};
  }
  // The shared links may come to matter only beyond the last rung.
  const auto at_full_size = [&](double Price::* part) {
    return extended(lower, upper, wiring.nodes(),
                    [part](const Rung& rung) { return rung.price.*part; });
  };
  return {std::max(at_full_size(&Price::time), at_full_size(&Price::busiest_link)), upper.nodes};
}

}  // namespace tutti::models
