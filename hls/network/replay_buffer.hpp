// Keeps a link's numbered frames in block RAM until they are acknowledged, and gives them back in
// order after a rewind, a word a cycle. Part of the frame sender.
#pragma once

#include "hls/network/frame.hpp"

namespace tutti {
namespace hls {

template <int Bits>
class ReplayBuffer {
 public:
  struct Entry {
    Header header;
    bool has_packet = false;
  };

  bool holds_any() const { return kept_.frames != acknowledged_.frames; }
  bool has_room() const { return has_room_; }
  FrameNumber first_number() const { return acknowledged_.frames; }

  void keep(const Word<Bits>& word) {
    words_.write(kept_.words, word);
    ++kept_.words;
  }
  void keep(const Entry& entry) {
    entries_.write(kept_.frames, entry);
    ++kept_.frames;
  }
  void acknowledge(const Tally& received) { acknowledged_ = received; }

  // Nothing new is kept from here until the last entry has been taken, and its words.
  void rewind() {
    fetched_ = acknowledged_;
    replaying_ = true;
    has_entry_ = false;
    has_word_ = false;
  }
  bool is_replaying() const { return replaying_; }
  bool has_entry() const { return has_entry_; }
  bool has_word() const { return has_word_; }
  const Entry& take_entry() {
    has_entry_ = false;
    return entries_.data();
  }
  const Word<Bits>& take_word() {
    has_word_ = false;
    return words_.data();
  }

  // Once a cycle, after the words and entries that are taken in it.
  void fetch(bool in_replayed_frame) {
    if ((replaying_ || in_replayed_frame) && !has_word_) {
      words_.read(fetched_.words);
      ++fetched_.words;
      has_word_ = true;
    }
    if (!replaying_ || has_entry_) return;
    replaying_ = has_entry_ = !is_exhausted_;
    if (is_exhausted_) return;
    entries_.read(fetched_.frames);
    ++fetched_.frames;
  }

  // Once a cycle, first, so that comparing and deciding do not add up.
  void measure() {
    const Tally held{kept_.frames - acknowledged_.frames, kept_.words - acknowledged_.words};
    has_room_ = next_has_room_;
    next_has_room_ =
        held.frames < kReplayFrames - kLag && held.words <= kReplayWords - kFrameWords - kLag;
    is_exhausted_ = fetched_.frames == kept_.frames;
  }

 private:
  // What can be kept between a measurement and its use.
  static constexpr uint32_t kLag = 2;

  Ram<Word<Bits>, kReplayWords> words_;
  Ram<Entry, kReplayFrames> entries_;
  Tally kept_;
  Tally acknowledged_;
  Tally fetched_;
  bool has_room_ = true;
  bool next_has_room_ = true;
  bool is_exhausted_ = true;
  bool replaying_ = false;
  bool has_entry_ = false;
  bool has_word_ = false;
};

}  // namespace hls
}  // namespace tutti
