// Decides what becomes of the beats on one direction of a cable. The outcome depends only on the
// seed, and on the beats and their times.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "hls/pins.hpp"
#include "sim/fault_plan.hpp"

namespace tutti::sim {

template <int Bits>
class Damage {
 public:
  using Beat = hls::LinkBeat<Bits>;

  // `cable` tells this cable's random numbers from those of the others.
  void set_noise(const Noise& noise, uint32_t cable) {
    noise_ = noise;
    std::seed_seq seeds{noise.seed & UINT32_MAX, noise.seed >> 32U, uint64_t{cable}};
    random_.seed(seeds);
    good_bits_ = draw_good_bits();
  }

  void add_outage(Cycle start, Cycle end, bool garbles) { gaps_.push_back({start, end, garbles}); }

  // Calls `deliver` with each beat that arrives in this one's place.
  template <class Deliver>
  void pass(Cycle now, Beat beat, Deliver deliver) {
    if (starts_frame_) {
      loses_ = happens(noise_.loss_rate);
      repeats_ = happens(noise_.duplication_rate);
    }
    starts_frame_ = beat.last;

    std::erase_if(gaps_, [now](const Gap& gap) { return gap.end <= now; });
    const auto gap = std::ranges::find_if(gaps_, [now](const Gap& it) { return it.start <= now; });
    if (happens(noise_.burst_rate)) burst_left_ = noise_.burst_beats;
    if (burst_left_ != 0 || gap != gaps_.end()) garble(beat);
    if (burst_left_ != 0) --burst_left_;
    flip_bits(beat);

    if (!loses_ && (gap == gaps_.end() || gap->garbles)) {
      deliver(beat);
      if (repeats_) copy_.push_back(beat);
    }
    if (!starts_frame_) return;
    for (const Beat& again : copy_) deliver(again);
    copy_.clear();
  }

 private:
  static constexpr uint64_t kBeatBits = Bits + 1;
  static constexpr uint64_t kEndless = uint64_t{1} << 62U;

  struct Gap {
    Cycle start;
    Cycle end;
    bool garbles;
  };

  // In (0, 1]. The standard's distributions differ from one library to the next.
  double uniform() { return static_cast<double>((random_() >> 11U) + 1) * 0x1p-53; }
  bool happens(double rate) { return rate > 0 && uniform() <= rate; }

  uint64_t draw_good_bits() {
    if (noise_.bit_error_rate <= 0) return kEndless;
    const double bits = std::log(uniform()) / std::log1p(-noise_.bit_error_rate);
    return static_cast<uint64_t>(std::min(bits, static_cast<double>(kEndless)));
  }

  void flip_bits(Beat& beat) {
    for (; good_bits_ < kBeatBits; good_bits_ += 1 + draw_good_bits()) {
      if (good_bits_ == Bits) {
        beat.last = !beat.last;
      } else {
        beat.data.lane[good_bits_ / 64] ^= uint64_t{1} << good_bits_ % 64;
      }
    }
    good_bits_ -= kBeatBits;
  }

  void garble(Beat& beat) {
    for (uint64_t& lane : beat.data.lane) lane = random_();
    beat.last = random_() % 16 == 0;
  }

  Noise noise_;
  std::mt19937_64 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): runs must repeat.
  std::vector<Gap> gaps_;
  std::vector<Beat> copy_;
  uint64_t good_bits_ = kEndless;  // Before the next that flips.
  uint32_t burst_left_ = 0;
  bool starts_frame_ = true;
  bool loses_ = false;
  bool repeats_ = false;
};

}  // namespace tutti::sim
