// Everything between the host's AXI buses and the engines: registers, command queues and DMA.
#pragma once

#include "hls/host/command_fetcher.hpp"
#include "hls/host/command_queues.hpp"
#include "hls/host/dispatcher.hpp"
#include "hls/host/read_collector.hpp"
#include "hls/host/register_file.hpp"
#include "hls/host/write_feeder.hpp"
#include "hls/network/link_keeper.hpp"

namespace tutti {
namespace hls {

// `Listeners` kernels outside this part have settings.
template <int Bits, int Ports, int Listeners>
struct HostInterface {
  RegisterFile<Bits, Ports, Listeners + Ports + 5> registers;
  CommandQueues queues;
  CommandFetcher<Bits> fetcher;
  Dispatcher<Bits> dispatcher;
  ReadPlanner<Bits> read_planner;
  ReadCollector<Bits> read_collector;
  WritePlanner<Bits> write_planner;
  WriteFeeder<Bits> write_feeder;

  HostInterface() {
    connect(registers.settings[Listeners], queues.settings);
    connect(registers.settings[Listeners + 1], read_planner.settings);
    connect(registers.settings[Listeners + 2], write_planner.settings);
    connect(registers.settings[Listeners + 3], read_collector.settings);
    connect(registers.settings[Listeners + 4], write_feeder.settings);

    connect(registers.commands, queues.doorbells);
    connect(queues.fetches, fetcher.fetches);
    attach(Reader::kFetcher, fetcher.reads, fetcher.entries);
    connect(fetcher.commands, queues.fetched);
    connect(queues.issued, dispatcher.issued);
    connect(queues.misuses, registers.incident(Counter::kQueueMisuses));
    connect(dispatcher.started, write_planner.started);
    attach(Writer::kDispatcher, dispatcher.refusals);
    connect(write_planner.retired, queues.retired);

    connect(read_planner.planned, read_collector.planned);
    connect(write_planner.planned, write_feeder.planned);
    connect(write_feeder.fed_out, write_feeder.fed_in);
    connect(read_collector.failures, registers.incident(Counter::kFailedReads));
    connect(write_feeder.failures, registers.incident(Counter::kFailedWrites));
    connect(read_collector.drained, registers.drained[0]);
    connect(write_feeder.drained, registers.drained[1]);
    connect(write_planner.completed, registers.completed);
  }

  void attach(int port, LinkKeeper& keeper) {
    connect(registers.settings[Listeners + 5 + port], keeper.settings);
    connect(registers.link_queries[port], keeper.queries);
    connect(keeper.answers, registers.link_answers[port]);
    connect(keeper.alarms, registers.link_alarms[port]);
  }

  void attach(CardPins<Bits, Ports>& pins) {
    connect(pins.lite_write_address, registers.write_address);
    connect(pins.lite_write_data, registers.write_data);
    connect(registers.write_response, pins.lite_write_response);
    connect(pins.lite_read_address, registers.read_address);
    connect(registers.read_data, pins.lite_read_data);
    connect(read_planner.bursts, pins.dma_read_address);
    connect(pins.dma_read_data, read_collector.beats);
    connect(write_planner.bursts, pins.dma_write_address);
    connect(write_feeder.beats, pins.dma_write_data);
    connect(pins.dma_write_response, write_feeder.responses);
  }

  template <uint32_t HeadDepth, uint32_t WordDepth>
  void attach(Reader reader, Port<HostRead>& reads, PacketInlet<Bits, HeadDepth, WordDepth>& data) {
    connect(reads, read_planner.reads[static_cast<int>(reader)]);
    connect(read_collector.readers[static_cast<int>(reader)], data);
  }

  void attach(Writer writer, Port<HostWrite>& writes) {
    connect(writes, write_planner.writes[static_cast<int>(writer)]);
  }

  void attach(Writer writer, Outlet<HostWrite, Bits>& writes) {
    attach(writer, writes.heads);
    connect(writes.words, write_feeder.words[static_cast<int>(writer)]);
  }
};

}  // namespace hls
}  // namespace tutti
