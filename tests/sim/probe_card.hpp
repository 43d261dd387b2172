// A card with nothing inside: a test scripts what it sends, and reads what it received and when.
// All cycles are those of the handshake on the card's pins.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

#include "sim/card_node.hpp"
#include "sim/cluster.hpp"

namespace tutti::sim {

template <class T>
class ScriptedOutput {
 public:
  explicit ScriptedOutput(hls::Stream<T>& pins) { connect(port_, pins); }

  // Offers the item from `cycle` on, which is 1 or later, after the earlier ones.
  void offer(Cycle cycle, const T& item) { script_.emplace_back(cycle - 1, item); }

  Cycle next_activity() const {
    return script_.empty() || port_.full() ? kNever : script_.front().first;
  }
  void tick(Cycle now) {
    if (next_activity() > now) return;
    port_.write(script_.front().second);
    script_.pop_front();
  }

 private:
  hls::Port<T> port_;
  std::deque<std::pair<Cycle, T>> script_;
};

template <class T>
class RecordedInput {
 public:
  explicit RecordedInput(hls::Port<T>& pins) { connect(pins, stream_); }

  Cycle next_activity() const { return stream_.empty() ? kNever : stalled_until; }
  // Whether it took an item.
  bool tick(Cycle now) {
    if (next_activity() > now) return false;
    items.push_back(stream_.read());
    cycles.push_back(now - 1);
    return true;
  }

  Cycle stalled_until = 0;
  std::vector<T> items;
  std::vector<Cycle> cycles;  // True only of items that met no stall.

 private:
  hls::Stream<T> stream_;
};

constexpr int kProbeBits = 512;
using ProbePins = hls::CardPins<kProbeBits, 4>;

// Its registers are one register: a read gives what was last written.
struct Probe : ProbePins {
  using Beat = hls::LinkBeat<kProbeBits>;

  Probe() {
    for (int port = 0; port < 4; ++port) {
      sent.emplace_back(link_out[port]);
      received.emplace_back(link_in[port]);
    }
  }

  RecordedInput<hls::LiteAddress> written_offsets{lite_write_address};
  RecordedInput<hls::LiteWriteData> written_values{lite_write_data};
  ScriptedOutput<hls::WriteResponse> write_answers{lite_write_response};
  RecordedInput<hls::LiteAddress> read_offsets{lite_read_address};
  ScriptedOutput<hls::LiteReadData> read_answers{lite_read_data};
  ScriptedOutput<hls::Burst> dma_reads{dma_read_address};
  RecordedInput<hls::ReadBeat<kProbeBits>> read_beats{dma_read_data};
  ScriptedOutput<hls::Burst> dma_writes{dma_write_address};
  ScriptedOutput<hls::WriteBeat<kProbeBits>> write_beats{dma_write_data};
  RecordedInput<hls::WriteResponse> dma_answers{dma_write_response};
  std::deque<ScriptedOutput<Beat>> sent;
  std::deque<RecordedInput<Beat>> received;
  hls::AxiResponse read_response = hls::AxiResponse::kOkay;

  // An access is answered two cycles after it arrived.
  void tick(Cycle now) {
    written_offsets.tick(now);
    if (written_values.tick(now)) write_answers.offer(now + 1, {});
    if (read_offsets.tick(now)) {
      const uint32_t value = written_values.items.empty() ? 0 : written_values.items.back().data;
      read_answers.offer(now + 1, {value, read_response});
    }
    for_other_channels([now](auto& channel) { channel.tick(now); });
  }

  Cycle next_activity() {
    Cycle next = std::min({written_offsets.next_activity(), written_values.next_activity(),
                           read_offsets.next_activity()});
    for_other_channels([&](auto& channel) { next = std::min(next, channel.next_activity()); });
    return next;
  }

 private:
  template <class Visit>
  void for_other_channels(Visit visit) {
    [&](auto&... channel) { (visit(channel), ...); }(
        write_answers, read_answers, dma_reads, read_beats, dma_writes, write_beats, dma_answers);
    std::ranges::for_each(sent, visit);
    std::ranges::for_each(received, visit);
  }
};

class ProbeCard final : public hls::Model<ProbePins> {
 public:
  // One that cannot tell when it is idle is like the rtl engine.
  explicit ProbeCard(bool tells_idle) : tells_idle_(tells_idle) {}

  Probe& probe() { return model_.top(); }
  ProbePins& pins() override { return model_.pins(); }
  uint64_t now() const override { return model_.now(); }
  uint64_t next_activity() const override { return tells_idle_ ? probe_.next_activity() : now(); }
  void skip_to(uint64_t cycle) override { model_.skip_to(cycle); }
  void clock() override {
    probe_.tick(now());
    model_.clock();
  }

 private:
  bool tells_idle_;
  hls::NativeModel<Probe, ProbePins> model_;
  Probe& probe_ = model_.top();
};

// Probes on a fabric. Script them before the first run.
class ProbeCluster {
 public:
  static constexpr size_t kMemoryBytes = size_t{64} * 1024;
  static constexpr uint64_t kBus = HostMemory::kDefaultBusAddress;

  explicit ProbeCluster(const std::string& fabric,
                        const Profile& profile = load_profile("alveo-100g"), bool tells_idle = true)
      : memories_(Topology::parse(fabric).node_count(), std::vector<std::byte>(kMemoryBytes)),
        cluster_(Topology::parse(fabric), profile, factory(tells_idle), host_memories()) {}

  Cluster& cluster() { return cluster_; }
  Host& host(uint32_t node = 0) { return cluster_.host(node); }
  Probe& card(uint32_t node = 0) { return *probes_.at(node); }
  std::vector<std::byte>& memory(uint32_t node = 0) { return memories_.at(node); }

  // Scripts a write burst in which every byte is `value`.
  void write(Cycle cycle, uint64_t offset, uint32_t beats, uint8_t value, uint64_t strobe = ~0ULL,
             uint32_t node = 0) {
    card(node).dma_writes.offer(cycle, {kBus + offset, static_cast<uint8_t>(beats - 1)});
    hls::WriteBeat<kProbeBits> beat{.data = {}, .strobe = strobe};
    std::ranges::fill(beat.data.lane, value * 0x0101010101010101ULL);
    for (uint32_t index = 1; index <= beats; ++index) {
      beat.last = index == beats;
      card(node).write_beats.offer(cycle, beat);
    }
  }

 private:
  NodeFactory factory(bool tells_idle) {
    return [this, tells_idle](const Profile& profile, const HostMemory& memory) {
      auto model = std::make_unique<ProbeCard>(tells_idle);
      probes_.push_back(&model->probe());
      return std::make_unique<CardNode<kProbeBits, 4>>(std::move(model), profile, memory);
    };
  }

  std::vector<HostMemory> host_memories() {
    std::vector<HostMemory> all;
    for (std::vector<std::byte>& bytes : memories_) all.push_back({bytes});
    return all;
  }

  std::vector<std::vector<std::byte>> memories_;
  std::vector<Probe*> probes_;
  Cluster cluster_;
};

// What `action` throws.
template <class Error, class Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

using Cycles = std::vector<Cycle>;

}  // namespace tutti::sim
