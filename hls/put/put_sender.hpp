// Sends puts in the order of their posting, a word a cycle, and completes each after its last word.
#pragma once

#include "hls/host/dma.hpp"
#include "hls/put/put.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct PutSender : Kernel<PutSender<Bits>> {
  Stream<Setting> settings;
  Stream<PutOrder<Bits>, kQueueDepth> orders;
  PacketInlet<Bits> frames;
  PacketOutlet<Bits> network;
  Port<HostWrite> completions;

  void tick() {
    if (!orders.empty() && !network.heads.full() && !network.words.full() && !completions.full()) {
      const PutOrder<Bits>& order = orders.peek();
      if (order.small ? send_small(order) : send_from_memory(order.put)) {
        completions.write(completion(kPutQueue, order.number, Outcome::kDone));
        orders.read();
      }
    }
    if (!settings.empty()) {
      const Setting& setting = settings.read();
      if (setting.address == reg::kJobKey) key_ = setting.value;
    }
  }

 private:
  // These return whether the put has ended.
  bool send_small(const PutOrder<Bits>& order) {
    Header header;
    header.node = order.put.node;
    header.engine = Engine::kPut;
    header.position = order.put.destination;
    header.words = 1;
    header.tail_bytes = order.put.tail_bytes;
    header.sequence = key_;
    network.heads.write(header);
    network.words.write(order.payload);
    return true;
  }

  bool send_from_memory(const Put& put) {
    if (frames.words.empty()) return false;
    // Every frame but a put's last is whole.
    if ((count_ - 1) % kFrameWords == 0) {
      if (frames.heads.empty()) return false;
      Header header = frames.heads.read();
      header.sequence = key_;
      network.heads.write(header);
    }
    network.words.write(frames.words.read());
    const bool ended = count_ == put.words;
    count_ = ended ? 1 : count_ + 1;
    return ended;
  }

  Number key_;
  uint32_t count_ = 1;  // Of the next word in its put.
};

}  // namespace hls
}  // namespace tutti
