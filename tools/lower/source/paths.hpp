// Which way execution went through a function, as an ordered binary decision diagram. Each branch
// that is executed is a new variable, so a diagram is no larger than the unrolled control flow, and
// paths that part and meet again cancel exactly.
#pragma once

#include <map>
#include <tuple>

#include "tools/lower/graph/graph.hpp"

namespace tutti::lower {

class Paths {
 public:
  using Set = unsigned;
  static constexpr Set kNone = 0;
  static constexpr Set kAll = 1;

  explicit Paths(Graph& graph) : graph_(graph) {}

  // Those of `paths` on which `condition` holds, and the others.
  std::pair<Set, Set> split(Set paths, Value condition);
  Set unite(Set a, Set b);
  // A short condition that holds on `taken` and fails on `others`. Elsewhere it may do either.
  Value distinguish(Set taken, Set others);
  // Orders paths by the last branch that decides them.
  unsigned last_branch(Set paths) const { return decisions_[paths].last_branch; }

 private:
  static constexpr unsigned kNoBranch = ~0U;
  struct Decision {
    unsigned branch;
    Set if_true;
    Set if_false;
    unsigned last_branch;
  };

  Set decide(unsigned branch, Set if_true, Set if_false);
  Set side(Set paths, unsigned branch, bool taken) const;
  Set extend(Set paths, Set tail, std::map<Set, Set>& done);

  Graph& graph_;
  Values conditions_;
  std::vector<Decision> decisions_ = {{kNoBranch, 0, 0, 0}, {kNoBranch, 1, 1, 0}};
  std::map<std::tuple<unsigned, Set, Set>, Set> unique_;
  std::map<std::pair<Set, Set>, Set> unions_;
  std::map<std::pair<Set, Set>, Value> distinctions_;
};

// What is known on the current path: conditions that hold.
class Facts {
 public:
  void assume(Graph& graph, Value condition);
  void keep_common(const Facts& other);
  // `value` with the conditions and muxes at its root that the facts decide taken out.
  Value simplify(Graph& graph, Value value) const;

 private:
  Value decide(Graph& graph, Value condition, unsigned depth) const;

  Values holding_;
};

}  // namespace tutti::lower
