// One small kernel around each primitive, so that a bench can reach all that it does.
#pragma once

#include "hls/primitives/kernel.hpp"

namespace primitives {

using namespace tutti::hls;

// Wider than a word and of no round width, with an array whose elements do not fill their bytes.
template <int Bits>
struct Parcel {
  Word<Bits> word;
  UInt<3> marks[3];
  bool last = false;
};

template <int Bits, uint32_t Depth>
struct Relay : Kernel<Relay<Bits, Depth>> {
  Stream<Parcel<Bits>, Depth> in;
  Port<Parcel<Bits>> out;

  void tick() {
    if (!in.empty() && !out.full()) out.write(in.read());
  }
};

constexpr uint32_t kCells = 16;

struct Access {
  bool writes = false;
  bool reads = false;
  uint8_t write_index = 0;
  uint8_t read_index = 0;
  UInt<37> value;
};

struct Seen {
  UInt<37> ram;
  UInt<37> table_at_read;
  UInt<37> table_at_write;
};

// Answers each access with what the memories showed before it.
struct Memories : Kernel<Memories> {
  Stream<Access> in;
  Port<Seen> out;

  void tick() {
    if (in.empty() || out.full()) return;
    const Access& access = in.read();
    if (access.writes) {
      ram_.write(access.write_index, access.value);
      table_.set(access.write_index, access.value);
    }
    if (access.reads) ram_.read(access.read_index);
    out.write({ram_.data(), table_.get(access.read_index), table_.get(access.write_index)});
  }

 private:
  Ram<UInt<37>, kCells> ram_;
  Table<UInt<37>, kCells> table_;
};

// The remainder runs on from word to word.
template <int Bits>
struct Checksum : Kernel<Checksum<Bits>> {
  Stream<Word<Bits>> in;
  Port<uint32_t> out;

  void tick() {
    if (in.empty() || out.full()) return;
    crc_ = crc32c(crc_, in.read());
    out.write(crc_);
  }

 private:
  uint32_t crc_ = 0xFFFFFFFF;
};

struct SquareRoot {
  using In = uint32_t;
  using Out = UInt<16>;

  static Out apply(const In& number) {
    uint32_t rest = number;
    uint32_t root = 0;
    for (uint32_t bit = 1U << 30U; bit != 0; bit >>= 2U) {
      const bool fits = rest >= (root | bit);
      if (fits) rest -= root | bit;
      root = root >> 1U | (fits ? bit : 0);
    }
    return root;
  }
};

template <uint32_t Stages>
struct Rooter : Kernel<Rooter<Stages>> {
  Stream<uint32_t> in;
  Port<UInt<16>> out;

  void tick() {
    if (pipeline_.valid()) {
      if (out.full()) return;
      out.write(pipeline_.result());
    }
    pipeline_.shift(!in.empty(), in.peek());
    if (!in.empty()) in.read();
  }

 private:
  Pipeline<SquareRoot, Stages> pipeline_;
};

// Takes a delay, and tells the time when it has passed.
struct Alarm : Kernel<Alarm> {
  Stream<uint16_t> in;
  Port<uint32_t> out;

  void tick() {
    if (!armed_ && !in.empty()) {
      deadline_ = clock_.now() + in.read();
      armed_ = true;
    } else if (armed_ && clock_.reached(deadline_) && !out.full()) {
      out.write(clock_.now());
      armed_ = false;
    }
  }

 private:
  Clock clock_;
  uint32_t deadline_ = 0;
  bool armed_ = false;
};

struct ChainPins {
  Port<Parcel<128>> parcels_in;
  Stream<Parcel<128>, 4> parcels_out;
  Port<uint16_t> delays;
  Stream<uint32_t> alarms;
};

struct Chain : ChainPins {
  Relay<128, 2> relays[3];
  Alarm alarm;

  Chain() {
    connect(parcels_in, relays[0].in);
    for (int index = 0; index < 2; ++index) connect(relays[index].out, relays[index + 1].in);
    connect(relays[2].out, parcels_out);
    connect(delays, alarm.in);
    connect(alarm.out, alarms);
  }
};

}  // namespace primitives
