// Counts what each exchange still waits for, an event a cycle, and completes it after the last.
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
  // Joined to each other. A place for every group, because receipts come from the host writer.
  Port<HostWrite> finished_out;
  Stream<HostWrite, kGroupSlots> finished_in;
  Port<HostWrite> completions;

  void tick() {
    // An account never waits, so it is open before any other member can send.
    if (!accounts.empty()) {
      const Account& account = accounts.read();
      accounts_.set(account.slot, account);
    } else if (!opened.full() && !relayed.full() && !finished_out.full()) {
      if (has_event_) count();
      has_event_ = take_event();
    }
    if (!finished_in.empty() && !completions.full()) completions.write(finished_in.read());
  }

 private:
  bool take_event() {
    if (!openings.empty()) {
      const Opening& opening = openings.read();
      echoes_.set(opening.slot, opening.echo);
      opened.write(opening.slot);
      slot_ = opening.slot;
    } else if (!written.empty() || !unwritten.empty()) {
      const Receipt& receipt = !written.empty() ? written.read() : unwritten.read();
      if (receipt.relayed) relayed.write(receipt.slot);
      slot_ = receipt.slot;
    } else if (!programs_ended.empty() || !phases_ended.empty()) {
      slot_ = !programs_ended.empty() ? programs_ended.read() : phases_ended.read();
    } else {
      return false;
    }
    return true;
  }

  void count() {
    Account account = accounts_.get(slot_);
    if (account.awaited == 0) return;
    if (account.awaited == 1) {
      HostWrite done = completion(slot_, account.number, Outcome::kDone);
      done.offset = echoes_.get(slot_);
      finished_out.write(done);
    }
    --account.awaited;
    accounts_.set(slot_, account);
  }

  Table<Account, kGroupSlots> accounts_;
  Table<uint32_t, kGroupSlots> echoes_;
  Slot slot_;
  bool has_event_ = false;
};

}  // namespace hls
}  // namespace tutti
