// Holds a frame's words until their verdict, then passes the packet to its channel or drops it.
// A header takes one cycle and so does each word, which keeps up with any cable.
// A dropped frame has no credit, so it never waits for a channel.
#pragma once

#include "hls/network/frame_checker.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct FrameGate : Kernel<FrameGate<Bits>> {
  // Room for what can arrive while a whole frame leaves.
  Inlet<Verdict, Bits, 2 * kFrameWords, 2 * kFrameWords> frames;
  PacketOutlet<Bits> channels[kLinkChannels];

  void tick() {
    if (words_left_ != 0) {
      pass_word();
    } else if (!frames.heads.empty()) {
      pass_header();
    }
  }

 private:
  void pass_header() {
    const Verdict& verdict = frames.heads.peek();
    Port<Header>& out = channels[verdict.header.channel].heads;
    if (verdict.good && out.full()) return;
    if (verdict.good) out.write(verdict.header);
    good_ = verdict.good;
    channel_ = verdict.header.channel;
    words_left_ = verdict.header.words;
    frames.heads.read();
  }

  void pass_word() {
    Port<Word<Bits>>& out = channels[channel_].words;
    if (frames.words.empty() || (good_ && out.full())) return;
    const Word<Bits>& word = frames.words.read();
    if (good_) out.write(word);
    --words_left_;
  }

  FrameWords words_left_;
  decltype(Header::channel) channel_;
  bool good_ = false;
};

}  // namespace hls
}  // namespace tutti
