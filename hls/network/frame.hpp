// What a cable carries. A frame is a packet's words and then a trailer, which ends with `last`.
//
// The header rides in the trailer, because a receiver holds a frame until its CRC has come anyway:
// one word of framing then does for both. A frame without a packet is the link's own.
#pragma once

#include "hls/network/packet.hpp"

namespace tutti {
namespace hls {

// What a sender keeps until it is acknowledged: about twice what a cable's round trip holds.
constexpr uint32_t kReplayWords = 512;
constexpr uint32_t kReplayFrames = 256;

using FrameNumber = UInt<index_bits(4 * kReplayFrames)>;

// Counts of numbered frames and of their words, which wrap.
struct Tally {
  FrameNumber frames;
  UInt<index_bits(2 * kReplayWords)> words;
};

enum class FrameKind : uint8_t {
  // Numbered: kept until acknowledged, and taken only in order.
  kPacket,
  kCredits,
  kAnswer,
  kQuestion,  // Wants an answer. Its number shows whether the frames before it came.
  // The rest have a Notice's content.
  kGreeting,
  kWelcome,  // A greeting from a port that has heard one.
  kAlarm,
  kAlarmHeard,
};

constexpr bool is_numbered(FrameKind kind) {
  return kind == FrameKind::kPacket || kind == FrameKind::kCredits;
}
constexpr bool is_greeting(FrameKind kind) {
  return kind == FrameKind::kGreeting || kind == FrameKind::kWelcome;
}
constexpr bool is_alarm(FrameKind kind) {
  return kind == FrameKind::kAlarm || kind == FrameKind::kAlarmHeard;
}

// Counts of all that has left a port's buffers, which wrap. Any later frame makes up for a lost
// one.
struct Credit {
  UInt<index_bits(2 * kChannelWords)> words;
  UInt<index_bits(2 * kChannelPackets)> packets;

  void count(FrameWords packet_words) {
    words += packet_words;
    ++packets;
  }
  Credit since(const Credit& earlier) const {
    return {words - earlier.words, packets - earlier.packets};
  }
};

// Whether the far end of a channel can take a whole frame.
inline bool has_room(const Credit& sent, const Credit& freed) {
  const Credit held = sent.since(freed);
  return held.words <= kChannelWords - kFrameWords && held.packets < kChannelPackets;
}

struct Credits {
  Credit channels[kLinkChannels];
};

struct Trailer {
  Header header;
  FrameKind kind = FrameKind::kAnswer;
  FrameNumber number;  // Numbered frames before this one.
  Tally received;      // From the other end.
  // A sender changes round when it goes back to the first frame that is not acknowledged, which it
  // does when the other end wants another round than its own.
  bool round = false;
  bool wanted_round = false;
  Credits credits;
};

namespace trailer {
constexpr int kLanes = 4;
// Lane 0.
constexpr Field kNode{0, 16};
constexpr Field kEngine{16, 3};
constexpr Field kSignal{20, 2};
constexpr Field kChannel{24, 2};
constexpr Field kWords{28, 6};
constexpr Field kTailBytes{36, 7};
constexpr Field kSlot{44, 6};
constexpr Field kGeneration{52, 5};
constexpr Field kEdge{59, 5};
// Lane 1.
constexpr Field kPosition{0, 32};
constexpr Field kSequence{32, 16};
constexpr Field kNumber{48, 10};
// Lane 2, with a credit field for each channel.
constexpr uint32_t kCreditBits = 20;
constexpr Field kWordCredit{0, 10};
constexpr Field kPacketCredit{12, 7};
// Lane 3. The CRC covers the whole frame, with its own field as zero. A narrow link forms lanes 2
// and 3 in a later cycle, so all that can change meanwhile is in them.
constexpr Field kKind{0, 3};
constexpr Field kReceivedFrames{4, 10};
constexpr Field kReceivedWords{16, 10};
constexpr Field kRound{28, 1};
constexpr Field kWantedRound{29, 1};
constexpr Field kCrc{32, 32};
constexpr uint32_t kCrcSeed = 0xFFFFFFFF;

template <int Bits>
constexpr int beats() {
  return Word<Bits>::kLanes < kLanes ? 2 : 1;
}
// The lane of a frame's last beat that holds the CRC.
template <int Bits>
constexpr int crc_lane() {
  return kLanes / beats<Bits>() - 1;
}
}  // namespace trailer

using PackedTrailer = Word<64 * trailer::kLanes>;

inline PackedTrailer pack(const Trailer& from) {
  using namespace trailer;
  const Header& header = from.header;
  PackedTrailer packed;
  packed.lane[0] = kNode.put(header.node) | kEngine.put(static_cast<uint32_t>(header.engine)) |
                   kSignal.put(static_cast<uint32_t>(header.signal)) |
                   kChannel.put(header.channel) | kWords.put(header.words) |
                   kTailBytes.put(header.tail_bytes) | kSlot.put(header.slot) |
                   kGeneration.put(header.generation) | kEdge.put(header.edge);
  packed.lane[1] =
      kPosition.put(header.position) | kSequence.put(header.sequence) | kNumber.put(from.number);
  for (int channel = 0; channel < kLinkChannels; ++channel) {
    packed.lane[2] |= (kWordCredit.put(from.credits.channels[channel].words) |
                       kPacketCredit.put(from.credits.channels[channel].packets))
                      << channel * kCreditBits;
  }
  packed.lane[3] = kKind.put(static_cast<uint32_t>(from.kind)) |
                   kReceivedFrames.put(from.received.frames) |
                   kReceivedWords.put(from.received.words) | kRound.put(from.round) |
                   kWantedRound.put(from.wanted_round);
  return packed;
}

inline Trailer unpack(const PackedTrailer& packed) {
  using namespace trailer;
  Trailer to;
  Header& header = to.header;
  header.node = kNode.get(packed.lane[0]);
  header.engine = static_cast<Engine>(kEngine.get(packed.lane[0]));
  header.signal = static_cast<Signal>(kSignal.get(packed.lane[0]));
  header.channel = kChannel.get(packed.lane[0]);
  header.words = kWords.get(packed.lane[0]);
  header.tail_bytes = kTailBytes.get(packed.lane[0]);
  header.slot = kSlot.get(packed.lane[0]);
  header.generation = kGeneration.get(packed.lane[0]);
  header.edge = kEdge.get(packed.lane[0]);
  header.position = kPosition.get(packed.lane[1]);
  header.sequence = kSequence.get(packed.lane[1]);
  for (int channel = 0; channel < kLinkChannels; ++channel) {
    to.credits.channels[channel].words = kWordCredit.get(packed.lane[2] >> channel * kCreditBits);
    to.credits.channels[channel].packets =
        kPacketCredit.get(packed.lane[2] >> channel * kCreditBits);
  }
  to.number = kNumber.get(packed.lane[1]);
  to.kind = static_cast<FrameKind>(kKind.get(packed.lane[3]));
  to.received = {kReceivedFrames.get(packed.lane[3]), kReceivedWords.get(packed.lane[3])};
  to.round = kRound.get(packed.lane[3]) != 0;
  to.wanted_round = kWantedRound.get(packed.lane[3]) != 0;
  return to;
}

}  // namespace hls
}  // namespace tutti
