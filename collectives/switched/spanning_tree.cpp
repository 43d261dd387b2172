#include "collectives/switched/spanning_tree.hpp"

namespace tutti::switched {

SpanningTree::SpanningTree(const Network& network, Node root)
    : network_(network),
      depths_(network.nodes(), kOutside),
      to_parent_(network.nodes(), kNoPort),
      children_(network.nodes()) {
  std::vector<Node> queue{root};
  depths_[root] = 0;
  for (size_t next = 0; next < queue.size(); ++next) {
    const Node at = queue[next];
    for (Port port = 1; port <= network.ports(at); ++port) {
      const Plug child = network.peer({at, port});
      if (child.node == kNoNode || holds(child.node)) continue;
      depths_[child.node] = depths_[at] + 1;
      to_parent_[child.node] = child.port;
      children_[at].push_back(child.node);
      queue.push_back(child.node);
    }
  }
}

Port SpanningTree::toward(Node at, Node destination) const {
  for (Node node = destination; depths_[node] > depths_[at];) {
    const Plug parent = network_.peer({node, to_parent_[node]});
    if (parent.node == at) return parent.port;
    node = parent.node;
  }
  return to_parent_[at];
}

Message SpanningTree::message(Node source, Node destination) const {
  Message made{source, destination, {}};
  for (Node at = network_.switch_of(source); at != destination;) {
    made.route.push_back(toward(at, destination));
    at = network_.peer({at, made.route.back()}).node;
  }
  return made;
}

}  // namespace tutti::switched
