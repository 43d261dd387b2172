#include "collectives/switched/tree_routines.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "collectives/input_error.hpp"
#include "collectives/switched/spanning_tree.hpp"

namespace tutti::switched {
namespace {

SpanningTree span_job(const Network& network, const Job& job) {
  check_job(network, job);
  SpanningTree tree(network, network.switch_of(job.front()));
  for (const Node host : job) {
    if (tree.holds(host)) continue;
    throw InputError("no cables lead from '" + network.name(job.front()) + "' to '" +
                     network.name(host) + "'");
  }
  return tree;
}

// The job's hosts by their branch at a switch where none has more than half, the largest first.
std::vector<Job> central_branches(const Network& network, const SpanningTree& tree,
                                  const Job& job) {
  for (Node at = network.switch_of(job.front());;) {
    std::map<Port, Job> by_port;
    for (const Node host : job) by_port[tree.toward(at, host)].push_back(host);
    std::vector<Job> branches;
    for (auto& [port, hosts] : by_port) branches.push_back(std::move(hosts));
    std::ranges::sort(branches, std::greater(),
                      [](const Job& one) { return std::pair(one.size(), one.front()); });
    if (2 * branches.front().size() <= job.size()) return branches;
    at = network.peer({at, tree.toward(at, branches.front().front())}).node;
  }
}

// In each phase, at most one message leaves a branch and one enters it. A message inside the branch
// fits beside them if it goes from the host that receives to the host that sends. So the senders
// and receivers are rotated until every such pair has had its turn.
class Exchange {
 public:
  Exchange(const SpanningTree& tree, std::vector<Job> branches, size_t hosts)
      : tree_(tree), branches_(std::move(branches)), phases_(size(0) * (hosts - size(0))) {}

  std::vector<Step> build() && {
    for (size_t from = 0; from < branches_.size(); ++from) {
      size_t start = 0;
      for (size_t to = from + 1; to < branches_.size(); ++to) {
        add_between(from, to, start);
        start += size(from) * size(to);
      }
    }
    for (size_t to = 0; to < branches_.size(); ++to) {
      size_t start = phases_.size();
      for (size_t from = to + 1; from < branches_.size(); ++from) {
        start -= size(from) * size(to);
        add_between(from, to, start);
      }
    }
    for (size_t phase = 0; phase < size(0) * (size(0) - 1); ++phase) {
      add(phase, branches_[0][receiver(0, phase)], branches_[0][largest_senders_[phase]]);
    }
    for (size_t branch = 1; branch < branches_.size(); ++branch) add_within(branch);
    return std::move(phases_);
  }

 private:
  size_t size(size_t branch) const { return branches_[branch].size(); }

  // The largest branch sends in every phase. Its receiver is one further from its sender each
  // round.
  size_t receiver(size_t branch, size_t phase) const {
    if (branch != 0) return phase % size(branch);
    return (largest_senders_[phase] + 1 + phase / size(0)) % size(0);
  }

  void add(size_t phase, Node source, Node destination) {
    phases_[phase].push_back(tree_.message(source, destination));
  }

  void add_between(size_t from, size_t to, size_t start) {
    const size_t period = std::lcm(size(from), size(to));
    for (size_t turn = 0; turn < size(from) * size(to); ++turn) {
      const size_t sender = from == 0 ? (turn + turn / period) % size(0) : turn / size(to);
      if (from == 0) largest_senders_.push_back(sender);
      add(start + turn, branches_[from][sender], branches_[to][receiver(to, start + turn)]);
    }
  }

  // While a host sends to the next larger branch, every host of its own has a turn as receiver.
  void add_within(size_t branch) {
    const Job& hosts = branches_[branch];
    for (size_t sender = 0; sender < hosts.size(); ++sender) {
      const size_t start = phases_.size() - (hosts.size() - sender) * size(branch - 1);
      for (size_t phase = start; phase < start + hosts.size(); ++phase) {
        const size_t other = receiver(branch, phase);
        if (other != sender) add(phase, hosts[other], hosts[sender]);
      }
    }
  }

  const SpanningTree& tree_;
  std::vector<Job> branches_;
  std::vector<Step> phases_;
  std::vector<size_t> largest_senders_;  // by phase
};

}  // namespace

Step tree_ring(const Network& network, const Job& job) {
  const SpanningTree tree = span_job(network, job);
  std::vector<bool> in_job(network.nodes());
  for (const Node host : job) in_job[host] = true;
  Job order;
  for (std::vector<Node> pending{network.switch_of(job.front())}; !pending.empty();) {
    const Node at = pending.back();
    pending.pop_back();
    if (in_job[at]) order.push_back(at);
    pending.insert(pending.end(), tree.children(at).rbegin(), tree.children(at).rend());
  }
  Step ring = shift_step(order, 1, static_cast<uint32_t>(order.size()));
  for (Message& message : ring) message = tree.message(message.source, message.destination);
  return ring;
}

std::vector<Step> tree_exchange(const Network& network, const Job& job) {
  const SpanningTree tree = span_job(network, job);
  if (job.size() == 1) return {};
  return Exchange(tree, central_branches(network, tree, job), job.size()).build();
}

}  // namespace tutti::switched
