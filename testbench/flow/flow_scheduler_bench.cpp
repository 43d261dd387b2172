#include "rtl/flow_scheduler_bench.hpp"

#include "testbench/common/stimulus.hpp"
#include "testbench/flow/line_model.hpp"

namespace {

template <Engine Self>
using SchedulerBench = Bench<FlowScheduler<512, Self>>;

// The peer on edge e is node e, and knows the group by the same slot.
FlowOrder order_of(bool gathers, uint32_t slot, uint32_t words, uint32_t children,
                   uint32_t window) {
  FlowOrder order;
  order.slot = slot;
  order.ready_frames = (words + 31) / 32;
  Flow& flow = order.flow;
  for (uint32_t edge = 0; edge < kPeerEdges; ++edge) flow.peers[edge] = peer_of(edge, slot, 0, 0);
  flow.words = words;
  flow.source = 10000;
  flow.destination = 20000;
  flow.ring_mask = ~0U;
  flow.number = 100 + slot;
  flow.window = flow.host_window = {0, window - 1};
  flow.tail_bytes = 8;
  const uint32_t below_card = ((1U << children) - 1) << 1U | 1U << kHostEdge;
  flow.sources = gathers ? below_card : 1;
  flow.sinks = gathers ? 1 : below_card;
  flow.completes = true;
  return order;
}

// Everything around one flow. It sends what is granted or read, grants what is offered, and checks
// that the scheduler moves only words that are there, into room that was granted.
template <Engine Self>
class Surroundings {
 public:
  Surroundings(SchedulerBench<Self>& bench, const FlowOrder& order) : bench_(bench), order_(order) {
    bench.on_receive(bench.dut().actions, [this](const FlowAction& action) {
      if (action.slot == order_.slot) answer(action);
    });
    bench.send(bench.dut().orders, order);
  }

  bool finished() const { return finished_; }
  uint32_t moved() const { return moved_; }
  uint32_t reports() const { return reports_; }

 private:
  void tell(uint32_t edge, Signal signal, uint32_t limit) {
    const uint32_t start = std::exchange(limits_[edge], limit);
    constexpr int kLast = FlowScheduler<512, Self>::kBuffers - 1;
    bench_.send(bench_.dut().events[edge == kHostEdge ? kLast : 0],
                {order_.flow.number, limit, order_.slot, 0, edge, signal, start});
  }

  void answer(const FlowAction& action) {
    const Flow& flow = order_.flow;
    const Header& header = action.header;
    REQUIRE(!finished_);
    if (action.kind == ActionKind::kMove) return check_move(action);
    if (action.kind == ActionKind::kReport) {
      CHECK(header.position == moved_);
      finished_ = action.finished;
      ++reports_;
    } else if (action.kind == ActionKind::kRead) {
      CHECK(header.position == limits_[kHostEdge]);
      CHECK(action.host_offset == flow.source + (header.position & flow.ring_mask));
      CHECK(header.position + header.words <=
            std::min(flow.words, moved_ + flow.host_window.mask + 1));
      tell(kHostEdge, Signal::kData, header.position + header.words);
    } else if (header.signal == Signal::kGrant) {
      CHECK(header.position <= moved_ + flow.window.mask + 1);
      tell(header.node, Signal::kData, std::min(header.position, flow.words));
    } else {
      tell(header.node, Signal::kGrant, flow.window.mask + 1);
    }
  }

  void check_move(const FlowAction& action) {
    const Flow& flow = order_.flow;
    const Header& header = action.header;
    const uint32_t end = header.position + header.words;
    CHECK((header.position == moved_ && header.words >= 1 && header.words <= 32));
    CHECK(header.tail_bytes == (end == flow.words ? 8 : 64));
    CHECK(action.host_offset == flow.destination + (header.position & flow.ring_mask));
    for (uint32_t edge = 0; edge < kFlowEdges; ++edge) {
      if (flow.sources.bit(edge)) CHECK(end <= limits_[edge]);
    }
    if (action.to_network) {
      CHECK(sent_[header.node] == header.position);
      CHECK(end <= limits_[header.node]);
      sent_[header.node] = end;
      tell(header.node, Signal::kGrant, end + flow.window.mask + 1);
    }
    if (Self == Engine::kMulticast && !action.to_host) return;
    moved_ = end;
    for (uint32_t edge = 0; edge < kPeerEdges; ++edge) {
      if (flow.sinks.bit(edge)) CHECK(sent_[edge] == end);
    }
  }

  SchedulerBench<Self>& bench_;
  FlowOrder order_;
  uint32_t limits_[kFlowEdges] = {};
  uint32_t sent_[kPeerEdges] = {};
  uint32_t moved_ = 0;
  uint32_t reports_ = 0;
  bool finished_ = false;
};

}  // namespace

TEMPLATE_TEST_CASE_SIG("flows of every shape finish side by side", "", ((Engine Self), Self),
                       Engine::kReduction, Engine::kMulticast) {
  constexpr bool kGathers = Self == Engine::kReduction;
  SchedulerBench<Self> bench;
  auto& dut = bench.dut();
  bench.send(dut.orders, order_of(kGathers, 63, 50, 1, 8));  // Its peers never answer.
  std::deque<Surroundings<Self>> flows;
  size_t folded = 0;
  for (uint32_t slot = 0; slot < 15; ++slot) {
    const uint32_t window = std::array{1, 8, 512}[slot % 3];
    const uint32_t words = 1 + below(bench.random(), window == 512 ? 5000 : 70);
    flows.emplace_back(bench, order_of(kGathers, slot, words, slot % 5, window));
    folded += size_t{words} * std::max(1U, slot % 5);
  }
  bench.run_until([&] { return std::ranges::all_of(flows, &Surroundings<Self>::finished); });
  bench.drain();
  for (const Span& span : bench.received(dut.spans[0])) folded -= span.words;
  CHECK(folded == 0);
  CHECK(bench.received(dut.landings[0]).size() == 16);
  CHECK(bench.received(dut.disorders).empty());
}

TEMPLATE_TEST_CASE_SIG("a flow ends once, in whichever cycle it is cancelled", "",
                       ((Engine Self), Self), Engine::kReduction, Engine::kMulticast) {
  SchedulerBench<Self> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  std::deque<Surroundings<Self>> flows;
  std::vector<bool> cancelled;
  for (uint32_t slot = 0; slot < kGroupSlots; ++slot) {
    FlowOrder order = order_of(Self == Engine::kReduction, slot, 40, 1, 64);
    const auto& flow = flows.emplace_back(bench, order);
    bench.run(slot);
    order.is_cancel = true;
    bench.send_all(dut.orders, {order, order});
    bench.drain(30);
    CHECK((flow.finished() && flow.reports() == 1));
    cancelled.push_back(bench.received(dut.actions).back().cancelled);
    CHECK(cancelled.back() == (flow.moved() != 40));
    for (const auto& landings : dut.landings) CHECK(bench.received(landings).back().sources == 0);
  }
  CHECK((cancelled.front() && !cancelled.back()));
}

TEST_CASE("a flow that does not complete its command is cancelled in silence") {
  SchedulerBench<Engine::kReduction> bench;
  FlowOrder order = order_of(true, 4, 4000, 1, 64);
  order.flow.completes = false;
  const Surroundings<Engine::kReduction> flow(bench, order);
  bench.run(200);
  order.is_cancel = true;
  bench.send(bench.dut().orders, order);
  bench.drain();
  CHECK((flow.moved() != 0 && flow.moved() < 4000 && flow.reports() == 0));
}

TEST_CASE("data with a gap or a repeat is reported") {
  SchedulerBench<Engine::kMulticast> bench;
  auto& dut = bench.dut();
  bench.send(dut.orders, order_of(false, 4, 100, 0, 64));
  bench.drain();
  for (const auto& [start, count] : {std::pair{0U, 0U}, {8U, 0U}, {8U, 1U}, {16U, 1U}, {25U, 2U}}) {
    bench.send(dut.events[0], {104, start + 8, 4, 0, 0, Signal::kData, start});
    bench.drain();
    CHECK(bench.received(dut.disorders).size() == count);
  }
}

TEST_CASE("no number of advances takes a flow past its end") {
  SchedulerBench<Engine::kReduction> bench;
  FlowOrder order = order_of(true, 4, 2000, 1, 64);
  const Surroundings<Engine::kReduction> flow(bench, order);
  bench.run(100);
  order.is_advance = true;
  order.ready_frames = doorbell::kFrames.max();
  bench.send_all(bench.dut().orders, std::vector(16, order));
  bench.drain();
  CHECK((flow.moved() == 2000 && flow.finished()));
}

TEST_CASE("a scan gives the host the fold, and an exscan the child's words") {
  const bool exclusive = GENERATE(false, true);
  const uint32_t window = GENERATE(4U, 128U);
  for (const auto& [has_child, has_parent] :
       {std::pair{false, true}, {true, true}, {true, false}}) {
    CAPTURE(exclusive, window, has_child, has_parent);
    SchedulerBench<Engine::kReduction> bench;
    FlowOrder order = order_of(true, 4, 3 * window + 5, has_child ? 1 : 0, window);
    order.flow.sinks = uint32_t{has_parent} << kParentEdge | uint32_t{!exclusive} << kHostEdge;
    order.flow.exclusive = exclusive && has_child;
    order.flow.turns_here = !has_parent;
    LineModel::Results expected;
    for (uint32_t word = 0; word < order.flow.words; ++word) {
      const LineModel::Sum child = has_child ? LineModel::child_word(word) : 0;
      const LineModel::Sum both = child + LineModel::host_word(word);
      if (has_parent) expected.to_parent.push_back(both);
      if (has_child || !exclusive) expected.to_host[word] = exclusive ? child : both;
    }
    CHECK(LineModel(bench, order, has_child ? order.flow.words : 0).run() == expected);
  }
}

TEST_CASE("a reduce-scatter keeps one stretch, starts another and folds the rest on") {
  SchedulerBench<Engine::kReduction> bench;
  Random& random = bench.random();
  std::deque<LineModel> models;
  for (uint32_t slot = 0; slot < 40; ++slot) {
    FlowOrder order = order_of(true, slot, 1 + below(random, 200), 1, slot % 3 == 0 ? 8 : 64);
    Flow& flow = order.flow;
    flow.scatters = true;
    flow.keeps_first = slot % 2 == 0;
    // Stretches are often empty, or at an end of the vector.
    for (uint32_t& end : flow.stretch_ends)
      end = std::array{0U, flow.words, flow.words / 2, below(random, flow.words),
                       below(random, flow.words)}[below(random, 5)];
    std::ranges::sort(flow.stretch_ends);
    const uint32_t* kept = &flow.stretch_ends[flow.keeps_first ? 0 : 2];
    const uint32_t* started = &flow.stretch_ends[flow.keeps_first ? 2 : 0];
    CAPTURE(flow.words, kept[0], kept[1], started[0], started[1]);

    LineModel::Results expected;
    uint32_t from_child = 0;
    for (uint32_t word = 0; word < flow.words; ++word) {
      LineModel::Sum sum = LineModel::host_word(word);
      if (word < started[0] || word >= started[1]) sum += LineModel::child_word(from_child++);
      if (word >= kept[0] && word < kept[1]) {
        expected.to_host[word] = sum;
      } else {
        expected.to_parent.push_back(sum);
      }
    }
    CHECK(models.emplace_back(bench, order, from_child).run() == expected);
  }
}

TEST_CASE("a staged flow stops at what is ready, and reports its progress") {
  SchedulerBench<Engine::kReduction> bench;
  FlowOrder order = order_of(true, 4, 2000, 1, 512);
  order.flow.ring_mask = 511;
  order.ready_frames = 16;
  const Surroundings<Engine::kReduction> flow(bench, order);
  bench.drain();
  CHECK((flow.moved() == 512 && flow.reports() == 2 && !flow.finished()));
  order.is_advance = true;
  order.ready_frames = 47;
  bench.send(bench.dut().orders, order);
  bench.drain();
  CHECK((flow.moved() == 2000 && flow.reports() == 8 && flow.finished()));
}

TEST_CASE("an offer brings the grant again, and news for another command nothing") {
  SchedulerBench<Engine::kMulticast> bench;
  auto& dut = bench.dut();
  bench.send(dut.orders, order_of(false, 4, 100, 0, 8));
  bench.drain();
  bench.send_all(dut.events[0], {{103, 8, 4, 0, 0, Signal::kData},
                                 {104, 8, 4, 1, 0, Signal::kData},
                                 {104, 8, 4, 0, 0, Signal::kGrant},
                                 {104, 0, 4, 0, 0, Signal::kOffer}});
  bench.drain();
  REQUIRE(bench.received(dut.actions).size() == 2);
  for (const FlowAction& action : bench.received(dut.actions)) {
    CHECK((action.header.signal == Signal::kGrant && action.header.position == 8));
  }
}

TEST_CASE("a chain's frame is decided in well under the 32 cycles that it takes to move") {
  SchedulerBench<Engine::kReduction> bench;
  auto& dut = bench.dut();
  bench.set_stalls(0);
  const Surroundings<Engine::kReduction> flow(bench, order_of(true, 4, 3200, 1, 512));
  bench.drain();
  CHECK(flow.finished());
  CHECK(latency(bench, dut.orders, dut.actions) == 8);
  CHECK(duration(bench, dut.spans[0]) <= 100 * 12);
}
