// Stores the barrier engine's messages, one a cycle, whether or not the host has posted their
// command. It drops those that are malformed or for a closed group. A stored word comes back
// 2 cycles after its request.
#pragma once

#include "hls/barrier/barrier.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct Mailboxes : Kernel<Mailboxes<Bits>> {
  Stream<Setting> settings;
  PacketInlet<Bits, 4> network;
  Port<Arrival> arrivals;
  Port<Incident> stale;
  Port<Header> greetings;
  Stream<Acquaintance> acquaintances;
  Stream<MailboxIndex> requests;
  Port<Word<Bits>> mail;

  void tick() {
    if (!arrivals.full() && !stale.full()) {
      if (!settings.empty()) {
        apply(settings.read());
      } else if (!acquaintances.empty()) {
        const Acquaintance& met = acquaintances.read();
        arrivals.write({met.peer, met.slot, met.edge, kRunBeforeFirst, News::kAcquaintance});
      } else if (!network.heads.empty()) {
        receive(network.heads.peek());
      }
    }
    if (has_mail_ && !mail.full()) {
      mail.write(boxes_.data());
      has_mail_ = false;
    }
    if (!has_mail_ && !requests.empty()) {
      boxes_.read(requests.read());
      has_mail_ = true;
    }
  }

 private:
  struct Owner {
    Generation generation;
    bool open = false;
  };

  void apply(const Setting& setting) {
    const bool opens = setting.opens_group();
    if (!opens && !setting.is_group(GroupAction::kClose)) return;
    const Slot slot = group::kSlot.get(setting.value);
    owners_.set(slot, {group::kGeneration.get(setting.value), opens});
    const News opening = setting.is_group(GroupAction::kJoin) ? News::kJoin : News::kOpen;
    arrivals.write({0, slot, {}, {}, opens ? opening : News::kClose});
  }

  void receive(const Header& header) {
    if ((header.signal == Signal::kOffer || header.signal == Signal::kGrant) && header.words == 0) {
      if (!greetings.full()) greetings.write(network.heads.read());
      return;
    }
    const Owner& owner = owners_.get(header.slot);
    const bool wanted = owner.open && owner.generation == header.generation && header.words <= 1 &&
                        header.signal == Signal::kData;
    if (header.words != 0) {
      if (network.words.empty()) return;
      const Word<Bits>& word = network.words.read();
      if (wanted) boxes_.write(mailbox_of(header.slot, header.sequence, header.edge), word);
    }
    if (count_ < header.words) {
      ++count_;
      return;
    }
    if (wanted) {
      arrivals.write({0, header.slot, header.edge, header.sequence, News::kMessage});
    } else {
      stale.write({});
    }
    network.heads.read();
    count_ = 1;
  }

  Table<Owner, kGroupSlots> owners_;
  Ram<Word<Bits>, kMailboxes> boxes_;
  FrameWords count_ = 1;  // Of the next word in its packet.
  bool has_mail_ = false;
};

}  // namespace hls
}  // namespace tutti
