#include "collectives/tuning/card_algorithms.hpp"

#include <span>

namespace tutti::tuning {
namespace {

using enum CollectiveKind;
using enum ExchangeMethod;

std::span<const TreeShape> trees_of(CollectiveKind kind) {
  const bool streams =
      kind == kBroadcast || kind == kReduce || kind == kAllreduce || kind == kReduceScatter;
  return streams ? kTreeShapes : std::span<const TreeShape>();
}

std::span<const ExchangeMethod> methods_of(CollectiveKind kind) {
  static constexpr std::array kOfAlltoall = {kShift, kRandom, kPhased};
  static constexpr std::array kOfAllgather = {kShift, kRing, kPhased};
  if (kind == kAlltoall) return kOfAlltoall;
  return kind == kAllgather ? kOfAllgather : std::span<const ExchangeMethod>();
}

}  // namespace

std::vector<std::string_view> card_algorithm_names(CollectiveKind kind) {
  std::vector<std::string_view> names;
  for (const TreeShape tree : trees_of(kind)) names.push_back(tree_shape_name(tree));
  for (const ExchangeMethod method : methods_of(kind))
    names.push_back(exchange_method_name(method));
  return names;
}

CardAlgorithm card_algorithm(CollectiveKind kind, std::string_view name) {
  for (const TreeShape tree : trees_of(kind)) {
    if (name == tree_shape_name(tree)) return {.tree = tree};
  }
  for (const ExchangeMethod method : methods_of(kind)) {
    if (name == exchange_method_name(method)) return {.method = method};
  }
  return {};
}

}  // namespace tutti::tuning
