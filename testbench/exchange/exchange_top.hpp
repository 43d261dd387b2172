// The exchange engine, with everything that the card would join to it as pins.
#pragma once

#include "hls/exchange/exchange_engine.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct ExchangeTop {
  Port<Setting> settings;
  Port<Program> programs;
  Port<BlockLanding> landings;
  Port<Account> accounts;
  Port<Opening> openings;
  Stream<PhaseRun> runs;
  Port<Slot> phases_ended;

  Stream<HostRead> page_reads;
  PacketOutlet<Bits> pages;
  Stream<HostRead> reads;
  PacketOutlet<Bits> frames;
  Inlet<HostWrite, Bits> host;
  Port<Receipt> written;

  // The router's, then the switch's.
  PacketInlet<Bits> leaving[2];
  PacketOutlet<Bits> arriving[2];
  Stream<Incident> stale;
  Stream<Incident> misplaced;

  ExchangeEngine<Bits> engine;

  ExchangeTop() {
    connect(settings, engine.receiver.settings);
    connect(programs, engine.scheduler.programs);
    connect(landings, engine.receiver.landings);
    connect(accounts, engine.ledger.accounts);
    connect(openings, engine.ledger.openings);
    connect(engine.scheduler.runs, runs);
    connect(phases_ended, engine.ledger.phases_ended);
    connect(engine.scheduler.page_reads, page_reads);
    connect(pages, engine.scheduler.pages);
    connect(engine.scheduler.reads, reads);
    connect(frames, engine.sender.frames);
    connect(engine.receiver.host, host);
    connect(written, engine.ledger.written);
    connect(engine.sender.network, leaving[0]);
    connect(engine.sender.phases, leaving[1]);
    for (int way = 0; way < 2; ++way) connect(arriving[way], engine.receiver.packets[way]);
    connect(engine.receiver.stale, stale);
    connect(engine.receiver.misplaced, misplaced);
  }
};

}  // namespace hls
}  // namespace tutti
