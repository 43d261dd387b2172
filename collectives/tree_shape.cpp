#include "collectives/tree_shape.hpp"

#include <string>

#include "collectives/input_error.hpp"

namespace tutti {

std::string_view tree_shape_name(TreeShape shape) {
  constexpr std::array<std::string_view, kTreeShapes.size()> kNames{"chain", "binary", "shallow"};
  return kNames.at(static_cast<size_t>(shape));
}

TreeShape parse_tree_shape(std::string_view name) {
  std::string known;
  for (const TreeShape shape : kTreeShapes) {
    if (name == tree_shape_name(shape)) return shape;
    known.append(known.empty() ? "" : ", ").append(tree_shape_name(shape));
  }
  throw InputError("unknown algorithm '" + std::string(name) + "': use one of " + known);
}

}  // namespace tutti
