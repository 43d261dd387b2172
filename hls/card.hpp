// The whole card: its parts and the streams between them.
#pragma once

#include "hls/barrier/barrier_engine.hpp"
#include "hls/common/incident_merge.hpp"
#include "hls/exchange/exchange_engine.hpp"
#include "hls/host/host_interface.hpp"
#include "hls/multicast/multicast_engine.hpp"
#include "hls/network/network.hpp"
#include "hls/pins.hpp"
#include "hls/put/put_receiver.hpp"
#include "hls/put/put_sender.hpp"
#include "hls/put/put_splitter.hpp"
#include "hls/reduction/reduction_engine.hpp"

namespace tutti {
namespace hls {

template <int Bits, int Ports>
struct Card : CardPins<Bits, Ports> {
  static_assert(Bits <= 512, "a command's arguments and a completion's result hold 64 bytes");

  HostInterface<Bits, Ports, 7> host;
  Network<Bits, Ports> network;
  BarrierEngine<Bits> barrier;
  ReductionEngine<Bits> reduction;
  MulticastEngine<Bits> multicast;
  ExchangeEngine<Bits> exchange;
  PutSplitter<Bits> put_splitter;
  PutSender<Bits> put_sender;
  PutReceiver<Bits> put_receiver;
  IncidentMerge<5> spoiled_windows;

  Card() {
    host.attach(*this);
    attach_network();
    attach_barrier();
    attach_reduction();
    attach_multicast();
    attach_window_checks();
    attach_exchange();
    attach_puts();
  }

 private:
  void attach_network() {
    for (int port = 0; port < Ports; ++port) {
      Link<Bits>& link = network.links[port];
      connect(this->link_in[port], link.checker.cable);
      connect(link.sender.cable, this->link_out[port]);
      host.attach(port, link.keeper);
    }
    connect(host.registers.settings[0], network.arbiter.settings);
    connect(network.arbiter.unroutable, host.registers.incident(Counter::kUnroutable));
  }

  void attach_barrier() {
    connect(host.queues.changes, barrier.mailboxes.settings);
    connect(host.registers.settings[2], barrier.sequencer.settings);
    connect(host.registers.settings[5], barrier.registrar.settings);
    connect(host.dispatcher.patterns, barrier.sequencer.patterns);
    connect(host.dispatcher.contributions, barrier.accumulator.contributions);
    connect(barrier.accumulator.fold_requests, reduction.fold.barrier_requests);
    connect(reduction.fold.barrier_results, barrier.accumulator.fold_results);
    network.attach(Engine::kBarrier, barrier.accumulator.network, barrier.mailboxes.network);
    host.attach(Writer::kBarrier, barrier.accumulator.host);
    connect(barrier.mailboxes.stale, host.registers.incident(Counter::kStaleSignals));
  }

  void attach_reduction() {
    connect(host.dispatcher.reductions, reduction.scheduler.orders);
    network.attach(Engine::kReduction, reduction.sender.network, reduction.children.packets[0]);
    host.attach(Reader::kReduction, reduction.sender.reads, reduction.host.packets[0]);
    host.attach(Writer::kReduction, reduction.sender.host);
    connect(reduction.children.stale, host.registers.incident(Counter::kStaleChildData));
    connect(reduction.host.stale, host.registers.incident(Counter::kStaleHostData));
  }

  void attach_multicast() {
    using Multicast = MulticastEngine<Bits>;
    connect(host.dispatcher.multicasts, multicast.scheduler.orders);
    network.attach(Engine::kMulticast, multicast.sender.network,
                   multicast.buffer.packets[Multicast::kFromNetwork]);
    host.attach(Reader::kMulticast, multicast.sender.reads,
                multicast.buffer.packets[Multicast::kFromHost]);
    host.attach(Writer::kMulticast, multicast.sender.host);
    connect(multicast.buffer.stale, host.registers.incident(Counter::kStaleParentData));
  }

  void attach_window_checks() {
    connect(reduction.scheduler.disorders, spoiled_windows.sources[0]);
    connect(reduction.children.overlaps, spoiled_windows.sources[1]);
    connect(reduction.host.overlaps, spoiled_windows.sources[2]);
    connect(multicast.scheduler.disorders, spoiled_windows.sources[3]);
    connect(multicast.buffer.overlaps, spoiled_windows.sources[4]);
    connect(spoiled_windows.merged, host.registers.incident(Counter::kSpoiledWindows));
  }

  void attach_exchange() {
    using Receiver = ExchangeReceiver<Bits>;
    PhaseSwitch<Bits, Ports>& phases = network.phases;
    connect(host.registers.settings[1], exchange.receiver.settings);
    connect(host.dispatcher.programs, exchange.scheduler.programs);
    connect(host.dispatcher.landings, exchange.receiver.landings);
    connect(host.dispatcher.accounts, exchange.ledger.accounts);
    connect(barrier.accumulator.openings, exchange.ledger.openings);
    network.attach(Engine::kExchange, exchange.sender.network,
                   exchange.receiver.packets[Receiver::kFromRouter]);
    host.attach(Reader::kProgram, exchange.scheduler.page_reads, exchange.scheduler.pages);
    host.attach(Reader::kExchange, exchange.scheduler.reads, exchange.sender.frames);
    host.attach(Writer::kExchange, exchange.receiver.host);
    connect(host.write_feeder.receipts, exchange.ledger.written);
    connect(exchange.receiver.stale, host.registers.incident(Counter::kStaleBlocks));
    connect(exchange.receiver.misplaced, host.registers.incident(Counter::kMisplacedBlocks));

    connect(host.registers.settings[6], phases.sequencer.settings);
    connect(host.dispatcher.switch_claims, phases.sequencer.claims);
    connect(exchange.scheduler.runs, phases.sequencer.runs);
    connect(exchange.sender.phases, phases.crossbar.from_host);
    connect(phases.crossbar.outputs[phase_entry::kHostEnd],
            exchange.receiver.packets[Receiver::kFromSwitch]);
    connect(phases.sequencer.finished, exchange.ledger.phases_ended);
    connect(phases.sequencer.bad_entries, host.registers.incident(Counter::kBadPhases));
    connect(phases.crossbar.stale, host.registers.incident(Counter::kStaleScheduled));
  }

  void attach_puts() {
    connect(host.registers.settings[3], put_sender.settings);
    connect(host.registers.settings[4], put_receiver.settings);
    connect(host.dispatcher.put_reads, put_splitter.puts);
    connect(host.dispatcher.puts, put_sender.orders);
    network.attach(Engine::kPut, put_sender.network, put_receiver.network);
    host.attach(Reader::kPut, put_splitter.reads, put_sender.frames);
    host.attach(Writer::kPutSender, put_sender.completions);
    host.attach(Writer::kPutReceiver, put_receiver.host);
    connect(put_receiver.stale, host.registers.incident(Counter::kStalePuts));
  }
};

}  // namespace hls
}  // namespace tutti
