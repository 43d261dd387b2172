// Runs every member's pattern on symbols, as the card would on numbers.
#include <map>
#include <optional>
#include <utility>

#include "collectives/patterns/pattern_plan.hpp"
#include "groups.hpp"
#include "tests/support/catch.hpp"

namespace tutti::test {
namespace {

constexpr PatternLimits kLimits{32, 8};

bool has(uint32_t mask, uint32_t edge) {
  return (mask >> edge & 1U) != 0;
}

// Equal expressions get equal numbers. Those below `members` are the contributions.
class Expressions {
 public:
  explicit Expressions(uint32_t members) : members_(members) {}

  uint32_t fold(std::optional<uint32_t> left, uint32_t right) {
    if (!left) return right;
    const auto [entry, is_new] = numbers_.try_emplace({*left, right}, members_ + operands_.size());
    if (is_new) operands_.push_back(entry->first);
    return entry->second;
  }
  void count(uint32_t expression, std::vector<uint32_t>& uses) const {
    if (expression < members_) {
      ++uses[expression];
      return;
    }
    count(operands_[expression - members_].first, uses);
    count(operands_[expression - members_].second, uses);
  }

 private:
  uint32_t members_;
  std::vector<std::pair<uint32_t, uint32_t>> operands_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> numbers_;
};

bool is_well_formed(const std::vector<Pattern>& patterns, uint32_t member) {
  const Pattern& own = patterns[member];
  bool good = own.edges.size() <= kLimits.edges && !own.rounds.empty() &&
              own.rounds.size() <= kLimits.rounds;
  for (uint32_t edge = 0; edge < kLimits.edges; ++edge) {
    int sends = 0;
    int waits = 0;
    for (const PatternRound& round : own.rounds) {
      sends += has(round.send_mask, edge) ? 1 : 0;
      waits += has(round.wait_mask, edge) ? 1 : 0;
    }
    const int expected = edge < own.edges.size() ? 1 : 0;
    good = good && sends == expected && waits == expected;
    if (expected == 0) continue;
    const PatternEdge back = patterns.at(own.edges[edge].peer).edges.at(own.edges[edge].peer_edge);
    good = good && back.peer == member && back.peer_edge == edge;
  }
  return good;
}

using Inbox = std::vector<std::optional<uint32_t>>;

// `end_round(member, round, inbox, value)` gives the next value, or nothing while it must wait.
template <class EndRound>
std::vector<uint32_t> execute(const std::vector<Pattern>& patterns, const EndRound& end_round) {
  std::vector<uint32_t> values(patterns.size());
  std::iota(values.begin(), values.end(), 0);
  std::vector<Inbox> inboxes(patterns.size(), Inbox(kLimits.edges));
  std::vector<size_t> rounds(patterns.size());
  for (size_t left = patterns.size(); left > 0;) {
    bool moved = false;
    for (uint32_t member = 0; member < patterns.size(); ++member) {
      const Pattern& own = patterns[member];
      if (rounds[member] == own.rounds.size()) continue;
      const PatternRound& round = own.rounds[rounds[member]];
      for (uint32_t edge = 0; edge < own.edges.size(); ++edge) {
        auto& slot = inboxes[own.edges[edge].peer][own.edges[edge].peer_edge];
        if (!has(round.send_mask, edge) || slot) continue;
        slot = values[member];
        moved = true;
      }
      const std::optional<uint32_t> next =
          end_round(member, round, inboxes[member], values[member]);
      if (!next) continue;
      values[member] = *next;
      moved = true;
      if (++rounds[member] == own.rounds.size()) --left;
    }
    if (!moved) FAIL("deadlock");
  }
  return values;
}

void check_fold(const std::vector<Pattern>& patterns) {
  const auto size = static_cast<uint32_t>(patterns.size());
  Expressions expressions(size);
  const auto results =
      execute(patterns, [&](uint32_t, const PatternRound& round, const Inbox& inbox, uint32_t own) {
        std::optional<uint32_t> value;
        for (uint32_t edge = 0; edge <= kLimits.edges; ++edge) {
          if (edge == round.own_position && !round.drops_own) value = expressions.fold(value, own);
          if (edge == kLimits.edges || !has(round.wait_mask, edge)) continue;
          if (!inbox[edge]) return std::optional<uint32_t>();
          value = expressions.fold(value, *inbox[edge]);
        }
        return value;
      });
  REQUIRE(results == std::vector(size, results.front()));
  std::vector<uint32_t> uses(size);
  expressions.count(results.front(), uses);
  REQUIRE(uses == std::vector(size, 1U));
}

void check_broadcast(const PatternPlan& plan, const std::vector<Pattern>& patterns, uint32_t root) {
  const auto results = execute(
      patterns, [&](uint32_t member, const PatternRound& round, const Inbox& inbox, uint32_t own) {
        if (member == root) return std::optional(own);
        const uint32_t source = plan.source_edge(member, root);
        return has(round.wait_mask, source) ? inbox[source] : std::optional(own);
      });
  REQUIRE(results == std::vector(patterns.size(), root));
}

void check_group(const Topology& fabric, const std::vector<uint32_t>& nodes) {
  CAPTURE(fabric.name(), nodes.size());
  const PatternPlan plan(MemberGrid(fabric, nodes), kLimits);
  const auto size = static_cast<uint32_t>(nodes.size());
  std::vector<Pattern> patterns;
  for (uint32_t member = 0; member < size; ++member) patterns.push_back(plan.pattern(member));
  for (uint32_t member = 0; member < size; ++member) REQUIRE(is_well_formed(patterns, member));
  check_fold(patterns);
  for (uint32_t root = 0; root < size; root += size <= 70 ? 1 : size / 5) {
    check_broadcast(plan, patterns, root);
  }
}

TEST_CASE("patterns are right for 1 to 70 members, in any place and order") {
  for (uint32_t size = 1; size <= 70; ++size) {
    for (const Topology& fabric : {Topology::ring(size), Topology::for_ranks(size),
                                   Topology::torus(9, 8), Topology::torus(32, 32)}) {
      check_group(fabric, random_nodes(fabric, size, size));
    }
  }
}

TEST_CASE("patterns are right on large fabrics") {
  for (const char* name : {"torus:32x32", "ring:1024", "ring:1021", "torus:37x37", "torus:67x61",
                           "torus:1021x4", "torus:64x64"}) {
    const Topology fabric = Topology::parse(name);
    check_group(fabric, all_nodes(fabric));
    check_group(fabric, random_nodes(fabric, fabric.node_count() - 3, 1));
  }
}

TEST_CASE("a pattern fits every number of members") {
  const Topology fabric = Topology::torus(64, 64);
  std::vector<uint32_t> nodes = random_nodes(fabric, fabric.node_count(), 2);
  for (; !nodes.empty(); nodes.pop_back()) {
    REQUIRE_NOTHROW(PatternPlan(MemberGrid(fabric, nodes), kLimits));
  }
}

TEST_CASE("an 8x8 torus exchanges along its rows and then its columns") {
  const Topology fabric = Topology::torus(8, 8);
  const Pattern pattern = PatternPlan(MemberGrid(fabric, all_nodes(fabric)), kLimits).pattern(27);
  CHECK(pattern.edges.size() == 14);
  CHECK(pattern.rounds.size() == 2);
}

}  // namespace
}  // namespace tutti::test
