// Colours give a host one way in from everywhere. Tables are freer: each leaf may reach it by
// another spine. The search uses that freedom. It picks an overloaded link of some shift, makes it
// dearer, and gives one of its messages the cheapest path that tables can express.
#include "collectives/switched/table_search.hpp"

#include <algorithm>

#include "collectives/switched/cheapest_path.hpp"

namespace tutti::switched {
namespace {

// Effort is counted in visits to a cell, which is one link in one shift.
constexpr uint64_t kPatiencePerPair = 1'000;  // spent since the excess was last at a new low
constexpr uint64_t kMostEffort = 100'000'000;
constexpr uint64_t kEffortPerLink = 8;
constexpr uint64_t kMostCells = 1 << 26;
constexpr uint32_t kWideMoveOdds = 8;

class Search {
 public:
  Search(const FatTree& tree, const Job& job, uint32_t capacity, Tables& tables)
      : tree_(tree),
        network_(tree.network()),
        job_(job),
        ranks_(static_cast<uint32_t>(job.size())),
        capacity_(capacity),
        tables_(tables),
        beneath_(network_.nodes()),
        users_(network_.switches().size() * ranks_),
        cells_(network_.links()) {
    for (uint32_t rank = 0; rank < ranks_; ++rank) {
      const Node leaf = network_.switch_of(job[rank]);
      homes_.push_back(leaf);
      if (beneath_[leaf].empty()) leaves_.push_back(leaf);
      beneath_[leaf].push_back(rank);
    }
    for (const Node at : network_.switches()) {
      for (const Port port : network_.trunks(at)) cells_[network_.link({at, port})].resize(ranks_);
      if (tree.level(at) != kSpineLevel) continue;
      for (uint32_t rank = 0; rank < ranks_; ++rank) {
        if (tree.pod(homes_[rank]) == tree.pod(at)) beneath_[at].push_back(rank);
      }
    }
    for (const Node leaf : leaves_) {
      for (uint32_t rank = 0; rank < ranks_; ++rank) count(leaf, rank, +1);
    }
  }

  bool run() {
    uint64_t least_excess = std::numeric_limits<uint64_t>::max();
    uint64_t limit = 0;
    while (excess_ != 0) {
      if (excess_ < least_excess) {
        least_excess = excess_;
        limit = std::min(kMostEffort, effort_ + kPatiencePerPair * ranks_ * ranks_);
      }
      if (effort_ >= limit) return false;
      std::swap(crowded_[random_() % crowded_.size()], crowded_.back());
      const auto [exit, shift] = crowded_.back();
      Cell& cell = cells_[network_.link(exit)][shift];
      if (cell.load <= capacity_) {
        cell.listed = false;
        crowded_.pop_back();
        continue;
      }
      if (cell.price != kTopPrice) ++cell.price;
      const uint32_t source = pick_sender(exit, shift);
      move(homes_[source], (source + shift) % ranks_);
    }
    return true;
  }

 private:
  static constexpr uint16_t kTopPrice = 0x7fff;

  struct Cell {
    uint16_t load = 0;
    uint16_t price : 15 = 1;
    uint16_t listed : 1 = false;
  };

  struct Place {
    Plug exit;
    uint32_t shift;
  };

  uint32_t shift_between(uint32_t source, uint32_t rank) const {
    return rank >= source ? rank - source : rank + ranks_ - source;
  }

  // How many leaves send to `rank` through `at`.
  uint16_t& users(Node at, uint32_t rank) { return users_[network_.index(at) * ranks_ + rank]; }

  Path path_of(Node leaf, uint32_t rank) {
    Path path;
    for (Node at = leaf; at != homes_[rank]; effort_ += kEffortPerLink) {
      const Plug exit{at, tables_.port(at, job_[rank])};
      path.exits[path.length++] = exit;
      at = network_.peer(exit).node;
    }
    return path;
  }

  // Adds or removes the messages from all the ranks of `leaf` to `rank`.
  void count(Node leaf, uint32_t rank, int change) {
    for (const Plug exit : path_of(leaf, rank)) {
      users(exit.node, rank) += change;
      effort_ += beneath_[leaf].size();
      for (const uint32_t source : beneath_[leaf]) {
        const uint32_t shift = shift_between(source, rank);
        Cell& cell = cells_[network_.link(exit)][shift];
        excess_ -= change < 0 && cell.load > capacity_;
        cell.load += change;
        excess_ += change > 0 && cell.load > capacity_;
        if (cell.load <= capacity_ || cell.listed) continue;
        cell.listed = true;
        crowded_.push_back({exit, shift});
      }
    }
  }

  uint32_t pick_sender(Plug exit, uint32_t shift) {
    const Node next = network_.peer(exit).node;
    const bool climbs = tree_.level(next) > tree_.level(exit.node);
    uint32_t picked = 0;
    uint32_t found = 0;
    for (const uint32_t near : beneath_[climbs ? exit.node : next]) {
      const uint32_t source = climbs ? near : shift_between(shift, near);
      const uint32_t rank = (source + shift) % ranks_;
      ++effort_;
      if (tables_.port(exit.node, job_[rank]) != exit.port) continue;
      if (passes(homes_[source], rank, exit.node) && random_() % ++found == 0) picked = source;
    }
    return picked;
  }

  bool passes(Node leaf, uint32_t rank, Node at) {
    return std::ranges::any_of(path_of(leaf, rank), [&](Plug exit) { return exit.node == at; });
  }

  // An entry that other leaves use cannot change. So now and then, all that share one move at once.
  void move(Node leaf, uint32_t rank) {
    const Path path = path_of(leaf, rank);
    const Node shared = path.exits[random_() % path.length].node;
    movers_.assign(1, leaf);
    if (tree_.ways(shared, homes_[rank]).size() > 1 && random_() % kWideMoveOdds == 0) {
      for (const Node other : leaves_) {
        if (other != leaf && passes(other, rank, shared)) movers_.push_back(other);
      }
    }
    for (const Node mover : movers_) count(mover, rank, -1);
    for (const Node mover : movers_) {
      for (const Plug exit : best_path(mover, rank)) tables_.set(exit.node, job_[rank], exit.port);
      count(mover, rank, +1);
    }
  }

  Path best_path(Node leaf, uint32_t rank) {
    const auto cost = [&](Plug exit) {
      const std::vector<Cell>& row = cells_[network_.link(exit)];
      uint64_t sum = 0;
      for (const uint32_t source : beneath_[leaf]) {
        const Cell cell = row[shift_between(source, rank)];
        sum += cell.load >= capacity_ ? cell.price : 0;
      }
      effort_ += kEffortPerLink + beneath_[leaf].size();
      return sum;
    };
    const auto forced = [&](Node at) {
      return users(at, rank) == 0 ? kNoPort : tables_.port(at, job_[rank]);
    };
    return cheapest_path(tree_, leaf, homes_[rank], random_, cost, forced);
  }

  const FatTree& tree_;
  const Network& network_;
  const Job& job_;
  uint32_t ranks_;
  uint32_t capacity_;
  Tables& tables_;
  std::vector<Node> homes_;                     // each rank's leaf
  std::vector<Node> leaves_;                    // those with ranks
  std::vector<std::vector<uint32_t>> beneath_;  // the ranks of a leaf, or of a spine's pod
  std::vector<uint16_t> users_;
  std::vector<std::vector<Cell>> cells_;  // by link, then by shift
  std::vector<Place> crowded_;            // every overloaded cell, and some that no longer are
  std::vector<Node> movers_;
  Random random_;
  uint64_t effort_ = 0;
  uint64_t excess_ = 0;  // the sum of all loads above the capacity
};

}  // namespace

bool search_tables(const FatTree& tree, const Job& job, uint32_t capacity, Tables& tables) {
  if (tree.network().links() * job.size() > kMostCells) return false;
  Tables changed = tables;
  if (!Search(tree, job, capacity, changed).run()) return false;
  tables = std::move(changed);
  return true;
}

}  // namespace tutti::switched
