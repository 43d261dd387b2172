// Finds the fastest choice for every size of one collective, in the manner of Faraj and Yuan: it
// times the choices at fixed sizes, and searches between those for the crossovers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace tutti::tuning {

// Choices are known by their numbers. The first wins wherever it is as good as the best.
struct Contest {
  size_t choices = 0;
  // Told of each of the fixed sizes as its turn comes.
  std::function<void(uint64_t bytes)> begin = nullptr;
  // Times those choices side by side.
  std::function<std::vector<double>(uint64_t bytes, std::span<const size_t> choices)> measure =
      nullptr;
  // Nothing for a choice that no model prices.
  std::function<std::optional<double>(uint64_t bytes, size_t choice)> predict = nullptr;
};

struct SearchOptions {
  std::vector<uint64_t> sizes = {};  // Ascending.
  uint64_t unit = 1;                 // Every size is a multiple.
  double margin = 0.01;              // Within this share of the best is as good.
  uint32_t halvings = 5;             // Of the sizes between which a crossover lies.
  uint32_t rematches = 0;            // That a choice must also win to displace the first.
  double hopeless = 2;               // A choice priced so many times the cheapest is not timed.
};

struct Reign {
  uint64_t from_bytes = 0;
  size_t choice = 0;

  bool operator==(const Reign&) const = default;
};

struct Outcome {
  std::vector<Reign> reigns;  // The first is from 0.
  size_t timed = 0;           // Choices at sizes.
  size_t pruned = 0;
};

Outcome search(const Contest& contest, const SearchOptions& options);

}  // namespace tutti::tuning
