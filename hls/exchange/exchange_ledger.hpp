// Counts what each exchange still waits for, an event a cycle, and ends it after the last.
// A cancelled one waits for no arrivals, but still for its program and its phases to wind down.
#pragma once

#include "hls/common/round_robin.hpp"
#include "hls/exchange/exchange.hpp"
#include "hls/host/dma.hpp"

namespace tutti {
namespace hls {

struct ExchangeLedger : Kernel<ExchangeLedger> {
  Stream<Account> accounts;
  Stream<Opening> openings;
  Stream<Receipt> written;
  Stream<Receipt> unwritten;
  Stream<Slot> programs_ended;
  Stream<Slot> phases_ended;
  Port<Slot> opened;
  Port<Slot> relayed;
  Port<ExchangeEnd> ends;

  void tick() {
    // An account goes before any opening, so it is there before any other member can send.
    if (!accounts.empty() && !accounts.peek().cancelled) {
      const Account& account = accounts.read();
      accounts_.set(account.slot, account);
    } else if (!opened.full() && !relayed.full() && !ends.full()) {
      if (event_ != Event::kNone) count();
      event_ = take_event();
    }
  }

 private:
  enum class Event : uint8_t { kNone, kArrival, kStage, kCancel, kWithdrawal };

  Event take_event() {
    if (!accounts.empty()) {
      slot_ = accounts.read().slot;
      return Event::kCancel;
    }
    if (!openings.empty()) {
      const Opening& opening = openings.read();
      slot_ = opening.slot;
      echoes_.set(opening.slot, opening.echo);
      if (opening.withdrawn) return Event::kWithdrawal;
      opened.write(opening.slot);
      return Event::kStage;
    }
    if (!written.empty() || !unwritten.empty()) {
      const Receipt& receipt = !written.empty() ? written.read() : unwritten.read();
      if (receipt.relayed) relayed.write(receipt.slot);
      slot_ = receipt.slot;
      return Event::kArrival;
    }
    if (programs_ended.empty() && phases_ended.empty()) return Event::kNone;
    slot_ = !programs_ended.empty() ? programs_ended.read() : phases_ended.read();
    return Event::kStage;
  }

  // Arrivals are counted apart, so that no number of them can stand in for a stage.
  void count() {
    Account account = accounts_.get(slot_);
    if (account.arrivals == 0 && account.stages == 0) return;
    const bool cancels = event_ == Event::kCancel || event_ == Event::kWithdrawal;
    const bool arrives = event_ == Event::kArrival;
    const bool has_all = cancels || account.arrivals == 0 || (arrives && account.arrivals == 1);
    account.arrivals = has_all ? 0 : account.arrivals - uint32_t{arrives};
    if (event_ == Event::kStage) --account.stages;
    if (event_ == Event::kWithdrawal) account.stages = 0;
    account.cancelled |= cancels;
    if (has_all && account.stages == 0) {
      ends.write({echoes_.get(slot_), account.number, slot_, account.cancelled});
    }
    accounts_.set(slot_, account);
  }

  Table<Account, kGroupSlots> accounts_;
  Table<uint32_t, kGroupSlots> echoes_;
  Slot slot_;
  Event event_ = Event::kNone;
};

}  // namespace hls
}  // namespace tutti
