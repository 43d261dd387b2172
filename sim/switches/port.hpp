// A switch's port that faces a card. It is the card's own link logic, run natively, with the pins
// of a card that has nothing else. So the same node and cables serve it, faults and all.
#pragma once

#include <deque>
#include <memory>
#include <utility>

#include "hls/network/frame.hpp"
#include "sim/native_card.hpp"
#include "sim/switches/switches.hpp"

namespace tutti::sim {

class SwitchPort final : public CardModel {
 public:
  using Pins = hls::CardPins<kCardBits, kCardPorts>;

  SwitchPort(Switches& switches, uint32_t card);
  ~SwitchPort() override;

  // As Switches::Edge. Times do not fall, and are not before now().
  void deliver(Cycle time, Packet packet) { deliveries_.emplace_back(time, std::move(packet)); }
  void release(Cycle time, uint32_t words) { releases_.emplace_back(time, words); }
  void apply(Cycle time, hls::Setting setting) { settings_.emplace_back(time, setting); }

  Pins& pins() override;
  void clock() override;
  uint64_t now() const override { return scheduler_.now(); }
  uint64_t next_activity() const override;
  void skip_to(uint64_t cycle) override { scheduler_.skip_to(cycle); }

 private:
  struct Logic;

  void receive();
  void send();
  void listen();
  Cycle next_send() const;
  Cycle next_release() const;
  Cycle next_setting() const;

  Switches& switches_;
  uint32_t card_;
  hls::Scheduler scheduler_;
  std::unique_ptr<Logic> logic_;

  std::deque<std::pair<Cycle, hls::Setting>> settings_;
  bool has_heard_ = false;

  Packet arriving_;
  std::deque<std::pair<Cycle, uint32_t>> releases_;

  std::deque<std::pair<Cycle, Packet>> deliveries_;
  bool header_sent_ = false;
  uint32_t words_sent_ = 0;
  hls::Credit sent_;
  hls::Credit freed_;
};

}  // namespace tutti::sim
