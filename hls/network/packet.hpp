// A packet is a header and up to a frame of words. Packets between two cards arrive in order.
#pragma once

#include "hls/common/wiring.hpp"

namespace tutti {
namespace hls {

enum class Engine : uint8_t { kBarrier, kReduction, kMulticast, kPut, kExchange };
constexpr int kEngines = 5;

enum class Signal : uint8_t {
  kData,
  kOffer,  // The sender has started the command: grant again, in case a grant came too early.
  kGrant,  // The receiver has room for the words before `position`.
  kTail,   // Data that ends a block of an exchange.
};

// Packets move to channel 1 on the cable that closes a ring, so no cycle of waits can form.
constexpr int kChannels = 2;
// A link has one more, which leads from switch to switch and past the router.
constexpr uint32_t kScheduledChannel = kChannels;
constexpr int kLinkChannels = kChannels + 1;
// What a receiving port holds for each channel.
constexpr uint32_t kChannelWords = 512;
constexpr uint32_t kChannelPackets = 64;

using NodeAddress = UInt<peer::kNode.width>;
using EdgeNumber = UInt<peer::kEdge.width>;

struct Header {
  // Of the first word: in the message, or for a put in the receiver's memory.
  uint32_t position = 0;
  NodeAddress node;
  // The command's number; for the barrier engine, its count of patterns; for a put, the job's key.
  Number sequence;
  Engine engine = Engine::kBarrier;
  Signal signal = Signal::kData;
  UInt<index_bits(kLinkChannels)> channel;
  FrameWords words;
  TailBytes tail_bytes;
  // As the receiver knows them. For an exchange, the edge says whether the block is relayed.
  Slot slot;
  Generation generation;
  EdgeNumber edge;
};

inline Header header_for(uint32_t member, Engine engine) {
  Header header;
  header.node = peer::kNode.get(member);
  header.engine = engine;
  header.slot = peer::kSlot.get(member);
  header.generation = peer::kGeneration.get(member);
  header.edge = peer::kEdge.get(member);
  return header;
}

template <int Bits, uint32_t HeadDepth = 2, uint32_t WordDepth = 2>
using PacketInlet = Inlet<Header, Bits, HeadDepth, WordDepth>;
template <int Bits>
using PacketOutlet = Outlet<Header, Bits>;

}  // namespace hls
}  // namespace tutti
