// Passes puts from the network to host memory, a word a cycle. It drops other jobs' and malformed
// ones.
#pragma once

#include "hls/host/dma.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct PutReceiver : Kernel<PutReceiver<Bits>> {
  Stream<Setting> settings;
  PacketInlet<Bits> network;
  Outlet<HostWrite, Bits> host;
  Port<Incident> stale;

  void tick() {
    if (!network.heads.empty() && !host.heads.full() && !host.words.full() && !stale.full()) {
      receive(network.heads.peek());
    }
    if (!settings.empty()) {
      const Setting& setting = settings.read();
      if (setting.address == reg::kJobKey) key_ = setting.value;
    }
  }

 private:
  void receive(const Header& header) {
    if (count_ == 1) {
      accepted_ = header.sequence == key_ && header.signal == Signal::kData && header.words != 0 &&
                  is_count(header.tail_bytes, Word<Bits>::kBytes);
    }
    if (header.words != 0) {
      if (network.words.empty()) return;
      const Word<Bits>& word = network.words.read();
      if (accepted_) host.words.write(word);
    }
    if (count_ < header.words) {
      ++count_;
      return;
    }
    HostWrite write;
    write.offset = header.position;
    write.words = header.words;
    write.tail_bytes = header.tail_bytes;
    if (accepted_) {
      host.heads.write(write);
    } else {
      stale.write({});
    }
    network.heads.read();
    count_ = 1;
  }

  Number key_;
  FrameWords count_ = 1;  // Of the next word in its packet.
  bool accepted_ = false;
};

}  // namespace hls
}  // namespace tutti
