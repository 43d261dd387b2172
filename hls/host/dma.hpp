// What engines ask of host memory, and the parts that reading and writing it share.
#pragma once

#include "hls/interface/commands.hpp"
#include "hls/network/packet.hpp"
#include "hls/pins.hpp"

namespace tutti {
namespace hls {

// Reads header.words words, which come back as a packet under that header.
struct HostRead {
  Header header;
  uint32_t offset = 0;
};

// Says that a write which ends a block of an exchange is in host memory.
struct Receipt {
  Slot slot;
  bool wanted = false;
  bool relayed = false;
};

// Data, or a completion with a result of one word or none. It is sent no earlier than its last
// word, so the writer never waits for the network, which may be waiting for the writer.
struct HostWrite {
  uint32_t offset = 0;  // For a completion, the progress in words.
  Number number;
  UInt<index_bits(kPutQueue + 1)> queue;
  Outcome outcome = Outcome::kPending;  // kPending for data.
  FrameWords words;
  TailBytes tail_bytes;
  Receipt receipt;
};

inline HostWrite completion(uint32_t queue, Number number, Outcome outcome) {
  HostWrite write;
  write.queue = queue;
  write.number = number;
  write.outcome = outcome;
  return write;
}

// Cuts a run of words in the job's memory into AXI bursts.
template <int Bits>
class BurstCutter {
 public:
  void apply(const Setting& setting) {
    if (setting.address == reg::kMemoryLow) low_page_ = setting.value / kPageBytes;
    if (setting.address == reg::kMemoryHigh) high_ = setting.value;
    if (setting.address == reg::kMemoryWords) memory_words_ = setting.value;
  }

  void start(uint32_t offset, FrameWords words) {
    const uint64_t first_page = uint64_t{high_} << 20U | low_page_;
    const uint32_t to_page_end = kPageWords - offset % kPageWords;
    page_ = first_page + offset / kPageWords;
    word_ = offset;
    burst_words_ = smaller<uint32_t>(words, to_page_end);
    rest_words_ = words - burst_words_;
    in_bounds_ = uint64_t{offset} + words <= memory_words_;
  }

  bool in_bounds() const { return in_bounds_; }
  FrameWords burst_words() const { return burst_words_; }
  bool is_last() const { return rest_words_ == 0; }
  Burst burst() const {
    return {page_ * kPageBytes + uint64_t{word_} * Word<Bits>::kBytes,
            static_cast<uint8_t>(burst_words_ - 1)};
  }
  void advance() {
    ++page_;
    word_ = 0;
    burst_words_ = rest_words_;
    rest_words_ = 0;
  }

 private:
  static constexpr uint32_t kPageBytes = 4096;
  static constexpr uint32_t kPageWords = kPageBytes / Word<Bits>::kBytes;
  static_assert(kFrameWords <= kPageWords, "a frame crosses at most one page boundary");

  UInt<20> low_page_;
  uint32_t high_ = 0;
  uint32_t memory_words_ = 0;

  UInt<52> page_;
  UInt<index_bits(kPageWords)> word_;
  FrameWords burst_words_;
  FrameWords rest_words_;
  bool in_bounds_ = false;
};

}  // namespace hls
}  // namespace tutti
