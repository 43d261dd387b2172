// The buffers, fold unit, child and parent around one flow of a line or a ring. Words are numbers
// that say where they came from, so the results show which words the scheduler had folded.
#pragma once

#include <deque>
#include <map>

#include "hls/flow/flow_scheduler.hpp"
#include "testbench/common/stimulus.hpp"

namespace tutti::testbench {

class LineModel {
 public:
  using SchedulerBench = Bench<FlowScheduler<512, Engine::kReduction>>;
  using Sum = uint64_t;
  struct Results {
    std::vector<Sum> to_parent;
    std::map<uint32_t, Sum> to_host;  // By position in the vector.

    bool operator==(const Results&) const = default;
  };

  static Sum host_word(uint32_t position) { return position + 1; }
  // Of the words that the child sends, which may be fewer than the vector's.
  static Sum child_word(uint32_t index) { return Sum{index + 1} << 32U; }

  // It must live for as long as the bench runs.
  LineModel(SchedulerBench& bench, const FlowOrder& order, uint32_t child_words)
      : bench_(bench), order_(order), child_words_(child_words) {
    auto& dut = bench.dut();
    bench.on_receive(dut.actions, [this](const FlowAction& action) {
      if (!finished_) actions_.push_back(action);
    });
    for (int buffer = 0; buffer < 2; ++buffer) {
      bench.on_receive(dut.spans[buffer], [this, buffer](const Span& span) {
        if (!finished_) spans_[buffer].push_back(span);
      });
    }
    bench.send(dut.orders, order);
  }

  Results run() {
    bench_.run_until([this] {
      while (!actions_.empty() && carry_out(actions_.front())) actions_.pop_front();
      return finished_;
    });
    CHECK((spans_[0].empty() && spans_[1].empty()));
    return results_;
  }

 private:
  // A window, in which a word that comes too soon overwrites one that has yet to be read.
  struct Buffer {
    uint32_t stored = 0;
    std::map<uint32_t, Sum> words;

    Sum at(const Span& span, uint32_t index) const {
      return words.at((span.position + index) & span.window.mask);
    }
  };

  void tell(uint32_t edge, Signal signal, size_t limit) {
    bench_.send(bench_.dut().events[edge == kHostEdge ? 1 : 0],
                {order_.flow.number, limit, order_.slot, 0, edge, signal});
  }

  void store(uint32_t edge, uint32_t end) {
    const bool is_host = edge == kHostEdge;
    Buffer& buffer = is_host ? host_ : child_;
    if (buffer.stored == end) return;
    const uint32_t mask = (is_host ? order_.flow.host_window : order_.flow.window).mask;
    for (uint32_t& word = buffer.stored; word < end; ++word)
      buffer.words[word & mask] = is_host ? host_word(word) : child_word(word);
    tell(edge, Signal::kData, end);
  }

  void grant() {
    granted_ = results_.to_parent.size() + 1 + below(bench_.random(), 40);
    tell(kParentEdge, Signal::kGrant, granted_);
  }

  bool carry_out(const FlowAction& action) {
    const Header& header = action.header;
    if (action.kind == ActionKind::kMove) return move(action);
    if (action.kind == ActionKind::kReport) {
      finished_ = action.finished;
    } else if (action.kind == ActionKind::kRead) {
      CHECK(action.host_offset == order_.flow.source + host_.stored);
      store(kHostEdge, header.position + header.words);
    } else if (header.signal == Signal::kGrant) {
      store(1, std::min(header.position, child_words_));
    } else {
      grant();
    }
    return true;
  }

  bool move(const FlowAction& action) {
    if (spans_[0].empty()) return false;
    const Span span = spans_[0].front();
    if (!span.pass.hostless && spans_[1].empty()) return false;
    REQUIRE(span.words == action.header.words);
    if (action.to_network) CHECK(action.header.position == results_.to_parent.size());
    for (uint32_t index = 0; index < span.words; ++index) {
      const Sum sum = (span.pass.childless ? 0 : child_.at(span, index)) +
                      (span.pass.hostless ? 0 : host_.at(spans_[1].front(), index));
      const uint32_t position = action.host_offset - order_.flow.destination + index;
      if (action.to_network) results_.to_parent.push_back(sum);
      if (!action.to_host) continue;
      CHECK(position < host_.stored);  // The destination may be the source.
      CHECK(results_.to_host.emplace(position, sum).second);
    }
    spans_[0].pop_front();
    if (!span.pass.hostless) spans_[1].pop_front();
    CHECK(results_.to_parent.size() <= granted_);
    if (action.to_network && results_.to_parent.size() == granted_) grant();
    return true;
  }

  SchedulerBench& bench_;
  FlowOrder order_;
  uint32_t child_words_;
  std::deque<FlowAction> actions_;
  std::deque<Span> spans_[2];
  Buffer child_;
  Buffer host_;
  size_t granted_ = 0;
  Results results_;
  bool finished_ = false;
};

}  // namespace tutti::testbench
