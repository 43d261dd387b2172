#include "tools/lower/source/paths.hpp"

#include <algorithm>

namespace tutti::lower {

Paths::Set Paths::decide(unsigned branch, Set if_true, Set if_false) {
  if (if_true == if_false) return if_true;
  const auto [entry, is_new] = unique_.try_emplace({branch, if_true, if_false}, decisions_.size());
  if (is_new) {
    const unsigned last = std::max({branch, last_branch(if_true), last_branch(if_false)});
    decisions_.push_back({branch, if_true, if_false, last});
  }
  return entry->second;
}

Paths::Set Paths::side(Set paths, unsigned branch, bool taken) const {
  const Decision& decision = decisions_[paths];
  if (decision.branch != branch) return paths;
  return taken ? decision.if_true : decision.if_false;
}

Paths::Set Paths::extend(Set paths, Set tail, std::map<Set, Set>& done) {
  if (paths == kNone) return kNone;
  if (paths == kAll) return tail;
  if (const auto found = done.find(paths); found != done.end()) return found->second;
  const Decision decision = decisions_[paths];
  const Set if_true = extend(decision.if_true, tail, done);
  return done[paths] = decide(decision.branch, if_true, extend(decision.if_false, tail, done));
}

std::pair<Paths::Set, Paths::Set> Paths::split(Set paths, Value condition) {
  const auto branch = static_cast<unsigned>(conditions_.size());
  conditions_.push_back(condition);
  std::map<Set, Set> done_taken;
  std::map<Set, Set> done_others;
  return {extend(paths, decide(branch, kAll, kNone), done_taken),
          extend(paths, decide(branch, kNone, kAll), done_others)};
}

Paths::Set Paths::unite(Set a, Set b) {
  if (a == b || a == kAll || b == kNone) return a;
  if (b == kAll || a == kNone) return b;
  if (const auto found = unions_.find({a, b}); found != unions_.end()) return found->second;
  const unsigned branch = std::min(decisions_[a].branch, decisions_[b].branch);
  const Set if_true = unite(side(a, branch, true), side(b, branch, true));
  const Set if_false = unite(side(a, branch, false), side(b, branch, false));
  return unions_[{a, b}] = decide(branch, if_true, if_false);
}

Value Paths::distinguish(Set taken, Set others) {
  if (taken == kNone && others == kNone) return graph_.undefined(1);
  if (taken == kNone || others == kNone) return graph_.flag(others == kNone);
  if (const auto found = distinctions_.find({taken, others}); found != distinctions_.end()) {
    return found->second;
  }
  const unsigned branch = std::min(decisions_[taken].branch, decisions_[others].branch);
  const Value if_true = distinguish(side(taken, branch, true), side(others, branch, true));
  const Value if_false = distinguish(side(taken, branch, false), side(others, branch, false));
  return distinctions_[{taken, others}] = graph_.mux(conditions_[branch], if_true, if_false);
}

void Facts::assume(Graph& graph, Value condition) {
  holding_.push_back(condition);
  if (condition->is(Op::kAnd)) {
    for (const Value term : condition->operands) assume(graph, term);
  } else if (const Value denied = graph.invert(condition); denied->is(Op::kOr)) {
    for (const Value term : denied->operands) assume(graph, graph.invert(term));
  }
}

void Facts::keep_common(const Facts& other) {
  const auto differing =
      std::mismatch(holding_.begin(), holding_.end(), other.holding_.begin(), other.holding_.end());
  holding_.erase(differing.first, holding_.end());
}

// A constant, or else `condition` itself, which other paths share.
Value Facts::decide(Graph& graph, Value condition, unsigned depth) const {
  const auto holds = [&](Value fact) {
    return std::ranges::find(holding_, fact) != holding_.end();
  };
  if (holds(condition)) return graph.flag(true);
  if (holds(graph.invert(condition))) return graph.flag(false);
  const bool is_gate = condition->is(Op::kAnd) || condition->is(Op::kOr) || condition->is(Op::kNot);
  if (depth == 0 || !is_gate) return condition;
  Values terms = condition->operands;
  for (Value& term : terms) term = decide(graph, term, depth - 1);
  const Value decided = graph.rebuild(condition, terms);
  return decided->is_constant() ? decided : condition;
}

Value Facts::simplify(Graph& graph, Value value) const {
  constexpr unsigned kGatesSearched = 4;
  if (holding_.empty() || value->is(Op::kUndefined) || value->is_constant()) return value;
  if (value->width == 1) return decide(graph, value, kGatesSearched);
  if (value->is(Op::kConcat)) {
    Values parts = value->operands;
    for (Value& part : parts) part = part->width == 1 ? part : simplify(graph, part);
    return graph.rebuild(value, parts);
  }
  if (!value->is(Op::kMux)) return value;
  const Value condition = decide(graph, value->operands[0], kGatesSearched);
  if (!condition->is_constant()) return value;
  return simplify(graph, value->operands[condition->is_zero() ? 2 : 1]);
}

}  // namespace tutti::lower
