#include "tools/tutti/tune/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <utility>

#include "collectives/models/pricing.hpp"
#include "collectives/sizes.hpp"
#include "collectives/tuning/search.hpp"
#include "tools/tutti/progress_bar.hpp"

namespace tutti::tune {
namespace {

using tuning::Path;

// Pricing takes longer than measuring on a large job, whose algorithms a smaller one ranks alike.
constexpr uint32_t kMostPricedRanks = 256;

// A real clock is noisy, and a real host has caches that the models lack.
const tuning::SearchOptions kOnRealHosts = {
    .margin = 0.1, .halvings = 2, .rematches = 2, .hopeless = 3};

std::vector<uint64_t> default_sizes(CollectiveKind kind, const Stand& stand) {
  constexpr uint64_t kBytesOfAllBlocks = uint64_t{64} << 20U;
  std::vector<uint64_t> sizes = parse_sizes("", stand.is_simulated() ? "8:256K" : "8:4M", 1);
  const uint64_t ranks = stand.wiring().nodes();

  // The simulator moves every rank's blocks itself.
  const uint64_t blocks = !is_sized_by_block(kind) ? 1
                          : stand.is_simulated()   ? ranks * ranks
                                                   : ranks;
  while (sizes.size() > 1 && sizes.back() * blocks > kBytesOfAllBlocks) sizes.pop_back();
  return sizes;
}

class Tuner {
 public:
  Tuner(const Request& request, Stand& stand)
      : request_(request),
        stand_(stand),
        ranks_(stand.wiring().nodes()),
        progress_(stand.speaks(), request.progress) {}

  Tuning run() && {
    size_t points = 0;
    for (const CollectiveKind kind : request_.collectives) {
      stand_.check_size(kind, sizes_of(kind).back());
      points += (sizes_of(kind).size() + held_out_sizes(kind).size()) * stand_.paths().size();
    }
    progress_.expect(points);
    for (const CollectiveKind kind : request_.collectives) {
      for (const Path path : stand_.paths()) add_rows(path, kind);
      for (const uint64_t bytes : held_out_sizes(kind)) verify(kind, bytes);
    }
    return std::move(tuning_);
  }

 private:
  std::vector<uint64_t> sizes_of(CollectiveKind kind) const {
    return sizes_for(kind, request_.sizes.empty() ? default_sizes(kind, stand_) : request_.sizes);
  }

  // Evenly spread in their logarithms, and multiples of a double, as programs' sizes mostly are.
  std::vector<uint64_t> held_out_sizes(CollectiveKind kind) const {
    const std::vector<uint64_t> tuned = sizes_of(kind);
    std::vector<uint64_t> sizes;
    std::mt19937 random(static_cast<uint32_t>(kind));
    const auto span = static_cast<double>(tuned.back()) / static_cast<double>(tuned.front());
    for (uint64_t tries = 0; tuned.size() > 1 && tries < 8 * request_.held_out_sizes; ++tries) {
      const double share = std::ldexp(static_cast<double>(random()), -32);
      auto bytes =
          static_cast<uint64_t>(static_cast<double>(tuned.front()) * std::pow(span, share));
      bytes += -bytes % models::kElementBytes;
      const bool is_new = std::ranges::count(tuned, bytes) + std::ranges::count(sizes, bytes) == 0;
      if (is_new && sizes.size() < request_.held_out_sizes) sizes.push_back(bytes);
    }
    return sizes;
  }

  void show(Path path, CollectiveKind kind, uint64_t bytes) {
    progress_.advance(std::string(path_name(path)) + " " + std::string(collective_name(kind)) +
                      " " + format_size(bytes));
  }

  std::optional<double> predict(CollectiveKind kind, uint64_t bytes, std::string_view choice) {
    if (choice == tuning::kAutomatic || choice == tuning::kHostMpi) return std::nullopt;
    if (!parameters_) parameters_ = stand_.calibrate();
    models::Wiring wiring = stand_.wiring();
    while (wiring.nodes() > kMostPricedRanks) wiring = wiring.quartered();
    const steps::Algorithm& algorithm = steps::find_algorithm(kind, choice);
    return models::price(models::programs_of(algorithm, wiring.nodes(), bytes), wiring,
                         *parameters_)
        .time;
  }

  void add_rows(Path path, CollectiveKind kind) {
    const std::vector<std::string_view> names = stand_.choices(path, kind);
    tuning::SearchOptions options = stand_.is_simulated() ? tuning::SearchOptions() : kOnRealHosts;
    options.sizes = sizes_of(kind);
    options.unit = models::kElementBytes;

    tuning::Contest contest = {.choices = names.size()};
    contest.begin = [&](uint64_t bytes) { show(path, kind, bytes); };
    contest.measure = [&](uint64_t bytes, std::span<const size_t> choices) {
      std::vector<std::string_view> chosen;
      for (const size_t choice : choices) chosen.push_back(names[choice]);
      return stand_.time(path, kind, bytes, chosen, tuning_.table);
    };
    // Only lists of steps have prices.
    if (path == Path::kFabric) {
      contest.predict = [&](uint64_t bytes, size_t choice) {
        return predict(kind, bytes, names[choice]);
      };
    }
    const tuning::Outcome outcome = tuning::search(contest, options);
    tuning_.timed += outcome.timed;
    tuning_.pruned += outcome.pruned;
    std::vector<tuning::Row> rows(tuning_.table.rows().begin(), tuning_.table.rows().end());
    for (const auto& [from_bytes, choice] : outcome.reigns) {
      rows.push_back({path, ranks_, kind, from_bytes, std::string(names[choice])});
    }
    tuning_.table = tuning::Table(std::move(rows));
  }

  void verify(CollectiveKind kind, uint64_t bytes) {
    std::optional<double> best;
    for (const Path path : stand_.paths()) {
      show(path, kind, bytes);
      const std::vector<std::string_view> names = stand_.choices(path, kind);
      const std::vector<double> times = stand_.time(path, kind, bytes, names, tuning_.table);
      const std::string choice = tuning_.table.rules(path, ranks_).find(kind, bytes)->choice;
      best = std::min(best.value_or(times.front()), std::ranges::min(times));
      const auto tuned = static_cast<size_t>(std::ranges::find(names, choice) - names.begin());
      if (names.size() > 1)
        tuning_.trials.push_back({path, kind, bytes, choice, times[tuned], *best});
    }
  }

  const Request& request_;
  Stand& stand_;
  uint32_t ranks_;
  cli::ProgressBar progress_;
  std::optional<models::Parameters> parameters_;
  Tuning tuning_;
};

}  // namespace

Tuning tune(const Request& request, Stand& stand) {
  return Tuner(request, stand).run();
}

}  // namespace tutti::tune
