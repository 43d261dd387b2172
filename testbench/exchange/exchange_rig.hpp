// An exchange engine under test, with a host memory in which a write shows only once it is
// answered.
#pragma once

#include <cstring>
#include <deque>
#include <map>

#include "testbench/common/stimulus.hpp"
#include "testbench/exchange/exchange_top.hpp"

namespace tutti::testbench {

// One command, as its host and the other members see it.
struct Exchange {
  uint32_t slot = 0;
  uint32_t number = 0;
  bool scheduled = false;
  std::vector<ExchangeStep> steps{};
  uint32_t arrivals = 0;

  // Each group has a part of the memory: its program, then its sources, then its landing.
  static constexpr uint32_t kPartWords = 4096;
  static constexpr uint32_t kLandingWords = 1024;
  uint32_t program() const { return slot * kPartWords; }
  uint32_t source() const { return program() + 512; }
  uint32_t landing() const { return program() + kPartWords - kLandingWords; }
  uint32_t generation() const { return (slot + 3) % 32; }
  uint32_t echo() const { return 1000 * slot + number; }

  // The peers' slots are the group's own, which tells its packets from other groups'.
  void add_step(uint32_t node, uint32_t from, uint32_t position, uint32_t words,
                uint32_t tail_bytes = 32, uint64_t flags = 0) {
    steps.push_back({static_cast<uint32_t>(peer_of(node, slot, node % 32, 0) | flags), from,
                     position, words | tail_bytes << 25U});
  }
};

class ExchangeRig {
 public:
  static constexpr int kBits = 256;
  static constexpr uint32_t kWordBytes = kBits / 8;
  struct Traffic {
    std::vector<Header> headers;
    Words<kBits> words;

    bool operator==(const Traffic&) const = default;
  };

  explicit ExchangeRig(uint64_t seed = 1)
      : bench(seed),
        dut(bench.dut()),
        memory(random_words<kBits>(bench.random(), size_t{kGroupSlots} * Exchange::kPartWords)) {
    bench.on_receive(dut.page_reads, [this](const HostRead& read) { answer(dut.pages, read); });
    bench.on_receive(dut.reads, [this](const HostRead& read) { answer(dut.frames, read); });
    bench.on_receive(dut.host.heads, [this](const HostWrite& write) {
      (write.outcome == Outcome::kPending ? data_ : ends).push_back(write);
    });
    bench.each_cycle([this] {
      if (below(bench.random(), 100) < writing) commit_write();
    });
  }

  void post(const Exchange& exchange) {
    if (!exchange.steps.empty()) {
      std::memcpy(static_cast<void*>(&memory.at(exchange.program())), exchange.steps.data(),
                  exchange.steps.size() * sizeof(ExchangeStep));
    }
    bench.send(dut.programs, {exchange.program(),
                              exchange.steps.size(),
                              exchange.number,
                              {3, 9, exchange.slot, true},
                              exchange.scheduled});
    bench.send(dut.landings, {exchange.landing(), Exchange::kLandingWords, exchange.number,
                              exchange.slot, exchange.generation(), true});
    bench.send(dut.accounts,
               {exchange.arrivals, exchange.scheduled ? 3U : 2U, exchange.number, exchange.slot});
    bench.run_until([this] {
      return bench.waiting(dut.programs) + bench.waiting(dut.landings) +
                 bench.waiting(dut.accounts) ==
             0;
    });
    bench.run(2);
  }

  void open(const Exchange& exchange) {
    bench.send(dut.openings, {exchange.echo(), exchange.slot});
  }

  void cancel(const Exchange& exchange) {
    bench.send(dut.programs, {0, 0, 0, {0, 0, exchange.slot}, false, true});
    bench.send(dut.accounts, {0, 0, 0, exchange.slot, true});
  }

  static Header header_to(const Exchange& exchange, uint32_t position, bool relayed = false) {
    Header header;
    header.slot = exchange.slot;
    header.generation = exchange.generation();
    header.sequence = exchange.number;
    header.position = position;
    header.tail_bytes = kWordBytes;
    header.edge = relayed ? 1 : 0;
    return header;
  }

  // Sends a block of random words from another member, and returns them.
  Words<kBits> deliver(const Header& first, uint32_t words, bool by_switch = false) {
    const Words<kBits> block = random_words<kBits>(bench.random(), words);
    bench.send_all(dut.arriving[by_switch ? 1 : 0].heads, frames_of(first, words));
    bench.send_all(dut.arriving[by_switch ? 1 : 0].words, block);
    return block;
  }

  Words<kBits> words_at(uint32_t offset, uint32_t count) const {
    return {memory.begin() + offset, memory.begin() + offset + count};
  }

  // What the program asks for, with the memory as it is now.
  Traffic expected(const Exchange& exchange) const {
    Traffic traffic;
    for (const ExchangeStep& step : exchange.steps) {
      Header header;
      header.engine = Engine::kExchange;
      header.node = step.peer;
      header.slot = exchange.slot;
      header.generation = header.node % 32;
      header.edge = step.peer >> 27U & 1U;
      header.sequence = exchange.number;
      header.channel = exchange.scheduled ? 2 : 0;
      header.position = step.position;
      header.tail_bytes = step.size >> 25U;
      const uint32_t words = step.size % (1U << 25U);
      append(traffic.headers, frames_of(header, words));
      append(traffic.words, words_at(step.source, words));
    }
    return traffic;
  }

  Traffic sent(const Exchange& exchange) {
    const auto& way = dut.leaving[exchange.scheduled ? 1 : 0];
    const Words<kBits>& words = bench.received(way.words);
    Traffic traffic;
    size_t next = 0;
    for (const Header& header : bench.received(way.heads)) {
      const bool own = header.slot == exchange.slot && header.sequence == exchange.number;
      if (own) traffic.headers.push_back(header);
      for (const size_t end = std::min(next + header.words, words.size()); next < end; ++next) {
        if (own) traffic.words.push_back(words[next]);
      }
    }
    return traffic;
  }

  size_t completions(const Exchange& exchange) const {
    return std::ranges::count_if(ends, [&](const HostWrite& write) {
      return write.queue == exchange.slot && write.number == exchange.number &&
             write.outcome == Outcome::kDone && write.offset == exchange.echo();
    });
  }

  void finish(const Exchange& exchange) {
    bench.run_until([&] { return completions(exchange) != 0; });
  }

  Bench<ExchangeTop<kBits>> bench;
  ExchangeTop<kBits>& dut;
  Words<kBits> memory;
  std::vector<HostWrite> ends;  // The completions so far.
  // The chance in a hundred, in each cycle, that the oldest write reaches the memory.
  uint32_t writing = 10;

 private:
  static std::vector<Header> frames_of(const Header& first, uint32_t words) {
    std::vector<Header> headers;
    for (uint32_t done = 0; done == 0 || done < words; done += kFrameWords) {
      Header& header = headers.emplace_back(first);
      header.position += done;
      header.words = std::min(kFrameWords, words - done);
      header.signal = done + kFrameWords >= words ? Signal::kTail : Signal::kData;
      if (header.signal != Signal::kTail) header.tail_bytes = kWordBytes;
    }
    return headers;
  }

  void answer(const PacketOutlet<kBits>& reader, const HostRead& read) {
    REQUIRE((read.header.words != 0 && read.offset + read.header.words <= memory.size()));
    send_packet(bench, reader, read.header, words_at(read.offset, read.header.words));
  }

  void commit_write() {
    if (writes_ == data_.size()) return;
    const HostWrite& write = data_[writes_];
    const Words<kBits>& words = bench.received(dut.host.words);
    if (words.size() < written_words_ + write.words) return;
    REQUIRE((write.words != 0 && write.offset + write.words <= memory.size()));
    std::memcpy(static_cast<void*>(&memory[write.offset]), &words[written_words_],
                (write.words - 1) * kWordBytes + write.tail_bytes);
    if (write.receipt.wanted) bench.send(dut.written, write.receipt);
    written_words_ += write.words;
    ++writes_;
  }

  std::vector<HostWrite> data_;
  size_t writes_ = 0;
  size_t written_words_ = 0;
};

}  // namespace tutti::testbench
