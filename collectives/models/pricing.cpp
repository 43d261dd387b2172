#include "collectives/models/pricing.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <stdexcept>
#include <utility>
#include <vector>

namespace tutti::models {
namespace {

using steps::Action;

// Following a message along a link costs the pricer about this share of a step.
constexpr uint64_t kLinksInAStep = 32;

struct Operation {
  enum class State : uint8_t { kIdle, kStarted, kEnded };

  uint64_t bytes = 0;
  double time = 0;  // Of its start; and once it is known, of its end.
  uint32_t rank = 0;
  uint32_t partner = 0;  // The message's other end; or of a wait, what it waits for.
  Action action = Action::kWait;
  State state = State::kIdle;
  bool is_awaited = false;
};

struct Node {
  size_t next = 0;
  size_t end = 0;
  double clock = 0;
  double sends_from = 0;  // When its gaps have passed.
  double receives_from = 0;
};

// A rank goes on, or a message enters the network.
struct Event {
  double time;
  bool is_rank;
  uint32_t index;

  auto operator<=>(const Event&) const = default;
};

// Takes a turn of something that serves one at a time, and returns when the turn starts.
double queue_for(double& free_from, double arrival, double service) {
  const double start = std::max(free_from, arrival);
  free_from = start + service;
  return start;
}

class Play {
 public:
  Play(const Programs& programs, const Wiring& wiring, const Parameters& parameters,
       Costing costing)
      : wiring_(wiring),
        parameters_(parameters),
        model_(costing.model),
        link_per_byte_(costing.has_global_limit ? parameters.shared_per_byte / wiring.link_width()
                                                : 0),
        links_free_from_(wiring.link_count()),
        links_in_use_(wiring.link_count()) {
    load(programs);
  }

  Price run() {
    for (uint32_t rank = 0; rank < nodes_.size(); ++rank) events_.push({0, true, rank});
    while (!events_.empty()) {
      const Event event = events_.top();
      events_.pop();
      event.is_rank ? resume(event.index) : carry(operations_[event.index], event.time);
    }
    Price price{.busiest_link = std::ranges::max(links_in_use_),
                .work = operations_.size() + links_crossed_ / kLinksInAStep};
    for (const Node& node : nodes_) {
      if (node.next != node.end) throw std::invalid_argument("the lists deadlock");
      price.time = std::max(price.time, node.clock + parameters_.per_call);
    }
    return price;
  }

 private:
  // The two ranks of a message, and one of its ends.
  using End = std::pair<uint64_t, uint32_t>;

  void load(const Programs& programs) {
    std::vector<End> sends;
    std::vector<End> receives;
    for (uint32_t rank = 0; rank < programs.ranks; ++rank) {
      const size_t first = operations_.size();
      for (const steps::Step& step : programs.list_of(rank).steps) {
        const auto index = static_cast<uint32_t>(operations_.size());
        const bool is_send = step.action == Action::kSend;
        if (is_send) sends.emplace_back(uint64_t{rank} << 32U | step.peer, index);
        if (step.action == Action::kReceive) {
          receives.emplace_back(uint64_t{step.peer} << 32U | rank, index);
        }
        operations_.push_back({.bytes = (is_send ? step.from : step.into).count,
                               .rank = rank,
                               .partner = static_cast<uint32_t>(first + step.awaited),
                               .action = step.action});
      }
      nodes_.push_back({first, operations_.size()});
    }
    match(sends, receives);
  }

  void match(std::vector<End>& sends, std::vector<End>& receives) {
    std::ranges::sort(sends);
    std::ranges::sort(receives);
    if (!std::ranges::equal(sends, receives, {}, &End::first, &End::first)) {
      throw std::invalid_argument("the sends and receives do not match");
    }
    for (size_t index = 0; index < sends.size(); ++index) {
      operations_[sends[index].second].partner = receives[index].second;
      operations_[receives[index].second].partner = sends[index].second;
    }
  }

  const MessageCosts& costs_of(const Operation& transfer) {
    const auto [entry, is_new] = costs_.try_emplace(transfer.bytes);
    if (is_new) entry->second = costs_under(model_, parameters_, transfer.bytes);
    return entry->second;
  }

  // What is left of the flight when the receive starts late.
  static double flight_after_receive(const MessageCosts& costs) {
    return std::clamp(costs.late_receive - costs.receive_overhead, 0.0, costs.latency());
  }
  static bool waits_for_receive(const MessageCosts& costs) {
    return flight_after_receive(costs) > costs.latency() / 3;
  }

  // A rank runs until another event is due, so that all queues are served in order of arrival.
  void resume(uint32_t rank) {
    Node& node = nodes_[rank];
    for (; node.next != node.end; ++node.next) {
      if (!events_.empty() && events_.top().time < node.clock) {
        return events_.push({node.clock, true, rank});
      }
      if (!take_step(node, operations_[node.next])) return;
    }
  }

  bool take_step(Node& node, Operation& step) {
    const auto bytes = static_cast<double>(step.bytes);
    switch (step.action) {
      case Action::kFold: node.clock += bytes * parameters_.fold_per_byte; break;
      case Action::kCopy: node.clock += bytes * parameters_.copy_per_byte; break;
      case Action::kSend: start_send(node, step); break;
      case Action::kReceive: start_receive(node, step); break;
      case Action::kWait: {
        Operation& transfer = operations_[step.partner];
        transfer.is_awaited = transfer.state != Operation::State::kEnded;
        if (transfer.is_awaited) return false;
        node.clock = std::max(node.clock, transfer.time);
        if (transfer.action == Action::kReceive) node.clock += costs_of(transfer).receive_overhead;
      }
    }
    return true;
  }

  void start_send(Node& node, Operation& send) {
    const MessageCosts& costs = costs_of(send);
    send.time = node.clock += costs.send_overhead;
    send.state = waits_for_receive(costs) ? Operation::State::kStarted : Operation::State::kEnded;
    if (!waits_for_receive(costs) || operations_[send.partner].state != Operation::State::kIdle) {
      release(send, send.time);
    }
  }

  void start_receive(const Node& node, Operation& receive) {
    if (receive.state == Operation::State::kEnded) return;
    receive.state = Operation::State::kStarted;
    const Operation& send = operations_[receive.partner];
    if (send.state != Operation::State::kStarted) return;
    const MessageCosts& costs = costs_of(send);
    release(send, std::max(send.time, node.clock - costs.latency() + flight_after_receive(costs)));
  }

  void release(const Operation& send, double time) {
    const double start = queue_for(nodes_[send.rank].sends_from, time, costs_of(send).gap);
    events_.push({start, false, operations_[send.partner].partner});
  }

  void carry(Operation& send, double start) {
    Operation& receive = operations_[send.partner];
    const MessageCosts& costs = costs_of(send);
    double entry = start;
    if (link_per_byte_ > 0) {
      const double service = static_cast<double>(send.bytes) * link_per_byte_;
      wiring_.route(send.rank, receive.rank, route_);
      links_crossed_ += route_.size();
      for (const uint32_t link : route_) {
        entry = std::max(entry, queue_for(links_free_from_[link], start, service));
        links_in_use_[link] += service;
      }
    }
    const double unhindered = queue_for(nodes_[receive.rank].receives_from, start, costs.gap);
    const uint32_t further_hops = std::max(1U, wiring_.distance(send.rank, receive.rank)) - 1;
    const double departure = std::max(entry, unhindered);
    const double arrival = departure + costs.latency() + further_hops * costs.per_hop;
    end(receive, arrival);
    if (send.state != Operation::State::kEnded) end(send, arrival - costs_of({}).latency());
  }

  void end(Operation& transfer, double time) {
    transfer.state = Operation::State::kEnded;
    transfer.time = time;
    if (transfer.is_awaited) events_.push({time, true, transfer.rank});
  }

  const Wiring& wiring_;
  const Parameters& parameters_;
  Model model_;
  double link_per_byte_;
  std::vector<Operation> operations_;
  std::vector<Node> nodes_;
  std::vector<double> links_free_from_;
  std::vector<double> links_in_use_;
  std::vector<uint32_t> route_;
  uint64_t links_crossed_ = 0;
  std::map<uint64_t, MessageCosts> costs_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
};

}  // namespace

Price price(const Programs& programs, const Wiring& wiring, const Parameters& parameters,
            Costing costing) {
  if (programs.ranks > wiring.nodes()) throw std::invalid_argument("there are too few nodes");
  return Play(programs, wiring, parameters, costing).run();
}

}  // namespace tutti::models
