// Puts each tree together from what its members work out separately.
#include "collectives/trees/tree_planner.hpp"
#include "groups.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

struct Measures {
  uint32_t depth = 0;
  uint32_t longest_link = 0;
};

Measures check_tree(const Topology& fabric, const std::vector<uint32_t>& nodes, TreeShape shape,
                    CollectiveKind kind, uint32_t root) {
  CAPTURE(fabric.name(), nodes.size(), tree_shape_name(shape), root);
  const MemberGrid grid(fabric, nodes);
  std::vector<TreePlace> places;
  std::vector<uint32_t> reached;
  for (uint32_t member = 0; member < nodes.size(); ++member) {
    places.push_back(TreePlanner(grid, member).place(shape, kind, root));
    if (!places.back().parent) reached.push_back(member);
  }
  REQUIRE(reached.size() == 1);
  if (kind != CollectiveKind::kAllreduce) REQUIRE(reached.front() == root);

  const size_t most_children = shape == TreeShape::kChain ? 1 : shape == TreeShape::kBinary ? 2 : 4;
  Measures measures;
  std::vector<uint32_t> depths(nodes.size());
  for (size_t next = 0; next < reached.size(); ++next) {
    const uint32_t parent = reached[next];
    REQUIRE(places[parent].children.size() <= most_children);
    uint32_t index = 0;
    for (const uint32_t child : places[parent].children) {
      REQUIRE((places[child].parent == parent && places[child].index_at_parent == index++));
      reached.push_back(child);
      depths[child] = depths[parent] + 1;
      measures.depth = std::max(measures.depth, depths[child]);
      measures.longest_link =
          std::max(measures.longest_link, fabric.distance(nodes[parent], nodes[child]));
    }
  }
  REQUIRE(reached.size() == nodes.size());
  return measures;
}

TEST_CASE("trees span any group") {
  for (uint32_t size = 1; size <= 70; ++size) {
    for (const Topology& fabric :
         {Topology::ring(80), Topology::torus(9, 8), Topology::torus(32, 32)}) {
      const std::vector<uint32_t> nodes = random_nodes(fabric, size, size);
      for (const TreeShape shape : kTreeShapes) {
        check_tree(fabric, nodes, shape, CollectiveKind::kAllreduce, 0);
        check_tree(fabric, nodes, shape, CollectiveKind::kBroadcast, 41 % size);
      }
    }
  }
}

TEST_CASE("on a whole fabric, chains use single cables and other trees are near the diameter") {
  for (const uint32_t width : {1, 2, 3, 4, 5, 8, 9, 32}) {
    for (const uint32_t height : {1, 2, 3, 4, 7, 8, 32}) {
      const Topology fabric = Topology::torus(width, height);
      const uint32_t size = fabric.node_count();
      const std::vector<uint32_t> nodes = random_nodes(fabric, size, width);
      const auto measure = [&](TreeShape shape) {
        return check_tree(fabric, nodes, shape, CollectiveKind::kReduce, size / 2);
      };
      CAPTURE(fabric.name());
      CHECK(measure(TreeShape::kChain).longest_link <= 1);
      CHECK(measure(TreeShape::kShallow).depth == fabric.diameter());
      CHECK(measure(TreeShape::kBinary).depth <= fabric.diameter() + 4);
    }
  }
}

TEST_CASE("short vectors take a branching tree and long ones the chain") {
  const Topology fabric = Topology::torus(4, 4);
  TreePlanner planner(MemberGrid(fabric, all_nodes(fabric)), 5);
  CHECK(planner.choose(CollectiveKind::kAllreduce, 0, 2) != TreeShape::kChain);
  CHECK(planner.choose(CollectiveKind::kAllreduce, 0, 65536) == TreeShape::kChain);
}

}  // namespace
}  // namespace tutti::test
