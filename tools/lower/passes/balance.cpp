// A tree here is a node together with the nodes of its kind that only it uses.
#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <span>

#include "tools/lower/passes/passes.hpp"

namespace tutti::lower {
namespace {

// From this width up, a mux is worth some logic on its selects.
constexpr unsigned kWideBits = 16;

bool is_associative(Value node) {
  return node->is(Op::kAnd) || node->is(Op::kOr) || node->is(Op::kXor) || node->is(Op::kAdd);
}

class Balancer {
 public:
  explicit Balancer(Netlist& netlist) : netlist_(netlist), graph_(netlist.graph) {
    const auto uses = netlist.count_uses();
    for (const Value node : reachable(netlist.sinks())) {
      if (!is_associative(node) && !node->is(Op::kMux)) continue;
      for (const Value operand : std::span(node->operands).last(2)) {
        if (operand->op != node->op || uses.at(operand) > 1) continue;
        inner_.insert(operand);
        heights_[node] = std::max(heights_[node], height(operand));
      }
      ++heights_[node];
    }
  }

  void run() {
    netlist_.rewrite([&](Value node, const Values& operands) {
      if (inner_.contains(node)) return node;
      if (is_associative(node)) return rebuilt_[node] = balance_operation(node);
      if (node->is(Op::kMux)) return rebuilt_[node] = balance_mux(node);
      return rebuilt_[node] = graph_.rebuild(node, operands);
    });
  }

 private:
  struct Choice {
    Value condition;
    Value value;
  };
  using LeafValue = std::function<Value(Value)>;

  unsigned height(Value node) { return inner_.contains(node) ? heights_.at(node) : 0; }

  // False arms first, so that a tree that an index built has its leaves in index order.
  void gather(Value node, Values& leaves, std::set<Value>& conditions) {
    if (node->is(Op::kMux)) conditions.insert(node->operands[0]);
    const size_t last = node->operands.size() - 1;
    for (const Value operand : {node->operands[last], node->operands[last - 1]}) {
      if (inner_.contains(operand)) {
        gather(operand, leaves, conditions);
      } else {
        leaves.push_back(operand);
      }
    }
  }

  // The two terms that settle first are combined first.
  Value balance_operation(Value root) {
    Values terms;
    std::set<Value> none;
    gather(root, terms, none);
    std::multimap<std::pair<unsigned, unsigned>, Value> ready;
    const auto offer = [&](Value term) { ready.insert({{arrivals_.of(term), term->id}, term}); };
    for (const Value term : terms) offer(rebuilt_.at(term));
    const auto take = [&] { return ready.extract(ready.begin()).mapped(); };
    while (ready.size() > 1) {
      const Value first = take();
      offer(graph_.rebuild(root, {first, take()}));
    }
    return take();
  }

  // A LUT chooses among four inputs by two bits, but among only three by conditions. So the
  // conditions of a wide tree choose a number, and the number chooses the data.
  Value balance_mux(Value root) {
    Values leaves;
    std::set<Value> conditions;
    gather(root, leaves, conditions);
    Values sources;
    for (const Value leaf : leaves) {
      const Value source = rebuilt_.at(leaf);
      if (std::ranges::find(sources, source) == sources.end()) sources.push_back(source);
    }
    const unsigned bits = std::max<unsigned>(1, std::bit_width(sources.size() - 1));
    const bool is_minimal = sources.size() == leaves.size() && conditions.size() <= bits;
    if (root->width < kWideBits || is_minimal || std::ranges::all_of(sources, &Node::is_constant)) {
      return rebuild_tree(root, [&](Value leaf) { return rebuilt_.at(leaf); });
    }
    const Value number = rebuild_tree(root, [&](Value leaf) {
      return graph_.constant(bits, std::ranges::find(sources, rebuilt_.at(leaf)) - sources.begin());
    });
    return graph_.select(number, sources);
  }

  Value rebuild_tree(Value root, const LeafValue& leaf_value) {
    const auto subtree = [&](Value node) {
      return inner_.contains(node) ? rebuild_tree(node, leaf_value) : leaf_value(node);
    };
    std::vector<Choice> chain;
    for (Value link = root;;) {
      const Value condition = rebuilt_.at(link->operands[0]);
      const Value if_true = link->operands[1];
      const Value if_false = link->operands[2];
      const bool goes_on_if_true = height(if_true) > height(if_false);
      chain.push_back({goes_on_if_true ? graph_.invert(condition) : condition,
                       subtree(goes_on_if_true ? if_false : if_true)});
      link = goes_on_if_true ? if_true : if_false;
      if (height(if_true) == height(if_false)) {
        chain.push_back({graph_.flag(true), subtree(link)});
        return first_of(chain).value;
      }
    }
  }

  // Whether any condition holds, and the value of the first that does.
  Choice first_of(std::span<const Choice> chain) {
    if (chain.size() == 1) return chain[0];
    const Choice early = first_of(chain.first(chain.size() / 2));
    const Choice late = first_of(chain.subspan(chain.size() / 2));
    return {graph_.either(early.condition, late.condition),
            graph_.mux(early.condition, early.value, late.value)};
  }

  Netlist& netlist_;
  Graph& graph_;
  std::unordered_set<Value> inner_;
  std::unordered_map<Value, unsigned> heights_;
  std::unordered_map<Value, Value> rebuilt_;
  Arrivals arrivals_;
};

}  // namespace

void balance(Netlist& netlist) {
  Balancer(netlist).run();
}

}  // namespace tutti::lower
