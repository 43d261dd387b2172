// The card's algorithms that a tuning table can name.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "collectives/collective_kind.hpp"
#include "collectives/exchange_method.hpp"
#include "collectives/tree_shape.hpp"

namespace tutti::tuning {

struct CardAlgorithm {
  std::optional<TreeShape> tree = std::nullopt;
  std::optional<ExchangeMethod> method = std::nullopt;
};

// None where the card has only one way.
std::vector<std::string_view> card_algorithm_names(CollectiveKind kind);
// Any other name leaves the choice to the driver.
CardAlgorithm card_algorithm(CollectiveKind kind, std::string_view name);

}  // namespace tutti::tuning
