// Sends packets to the router or to the switch, in the order of their departures: a cycle for each
// header and word. A packet begins only once its words are coming, so it never holds up a link.
#pragma once

#include "hls/exchange/exchange.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct ExchangeSender : Kernel<ExchangeSender<Bits>> {
  Stream<Departure, 64> departures;
  // The scheduler has made sure of room, so host reads never wait here.
  PacketInlet<Bits, 2, kSendBufferWords> frames;
  PacketOutlet<Bits> network;
  PacketOutlet<Bits> phases;
  Port<FrameWords> sent_words;
  Port<Slot> ended;

  void tick() {
    if (!frames.heads.empty()) frames.heads.read();
    if (words_left_ != 0) {
      send_word();
    } else if (!departures.empty() && begin(departures.peek())) {
      departures.read();
    }
  }

 private:
  bool begin(const Departure& departure) {
    if (departure.is_end) {
      if (ended.full()) return false;
      ended.write(departure.slot);
      return true;
    }
    const Header& header = departure.header;
    const bool scheduled = header.channel == kScheduledChannel;
    Port<Header>& out = scheduled ? phases.heads : network.heads;
    if (out.full() || (header.words != 0 && frames.words.empty())) return false;
    out.write(header);
    scheduled_ = scheduled;
    words_ = header.words;
    words_left_ = header.words;
    return true;
  }

  void send_word() {
    Port<Word<Bits>>& out = scheduled_ ? phases.words : network.words;
    if (frames.words.empty() || out.full() || sent_words.full()) return;
    out.write(frames.words.read());
    if (words_left_ == 1) sent_words.write(words_);
    --words_left_;
  }

  FrameWords words_;
  FrameWords words_left_;
  bool scheduled_ = false;
};

}  // namespace hls
}  // namespace tutti
