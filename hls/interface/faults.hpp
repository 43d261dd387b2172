// What a host can learn of its card's links, and of faults anywhere in the fabric.
//
// A fault that cannot be recovered raises an alarm, which ends the job. Each card keeps the first
// alarm that it raises or hears, passes it to its neighbours, writes it to its host's memory, and
// then does no more DMA until it is reset. Running commands never complete, so a host that waits
// for one also watches the alarm's entry. Every completion that did come is right.
#pragma once

#include "hls/interface/commands.hpp"

namespace tutti {
namespace hls {

enum class AlarmKind : uint8_t {
  kNone,
  kSilentLink,   // The cable or the neighbour on alarm_word::kPort, after it had come up.
  kFailedRead,   // An AXI error, or outside the job's memory.
  kFailedWrite,  // Likewise.
  kMissedHeartbeat,
  kAborted,         // By the card's host, with alarm_word::kCode.
  kUnroutable,      // A packet for a node beyond reg::kLastNode, or off its route.
  kMisplacedBlock,  // Beyond its exchange's landing.
  kMisuse,          // Windows that overlap, or a stream's data out of order.
};

// An alarm is 32 bits, and never zero.
namespace alarm_word {
constexpr Field kNode{0, 16};  // The card that raised it.
constexpr Field kKind{16, 4};
constexpr Field kPort{20, 2};
constexpr Field kCode{24, 8};
}  // namespace alarm_word

constexpr uint32_t alarm_of(AlarmKind kind, uint32_t node, uint32_t port, uint32_t code = 0) {
  using namespace alarm_word;
  return static_cast<uint32_t>(kKind.put(static_cast<uint32_t>(kind)) | kNode.put(node) |
                               kPort.put(port) | kCode.put(code));
}

// The alarm comes as completion 0 of this queue: Outcome::kFault, with the alarm in status::kWords.
// The host zeroes that status before it gives the card memory. If writes to the host fail, only
// reg::kAlarm has the alarm.
constexpr uint32_t kAlarmQueue = kPutQueue + 1;
constexpr uint32_t kAlarmStatus = completion_entry(kAlarmQueue, 0) + kEntryStatus;
static_assert(completion_entry(kAlarmQueue, 1) <= kRingsBytes, "the alarm's entry must fit");

// The unit of the card's timers. A link that is owed an answer asks again after each tick.
constexpr uint32_t kTickCycles = 1024;
constexpr uint32_t kDefaultLinkTimeout = 256;
constexpr uint32_t kMaxLinkTicks = (1U << 20U) - 1;
// A port greets this often and then only listens. Until it is up, its packets wait without alarm.
constexpr uint32_t kGreetings = 4;

enum class LinkState : uint8_t {
  kOff,       // reg::kLastNode has not been written.
  kGreeting,  // Nothing has come from this job.
  kHeard,     // The neighbour has not yet shown that it hears this card.
  kUp,
  kDead,  // It fell silent. Only a reset brings it back.
};

namespace link_status {
constexpr Field kNode{0, 16};  // The neighbour's reg::kNode and port, if kKnown.
constexpr Field kPort{16, 2};
constexpr Field kKnown{20, 1};
constexpr Field kOtherJob{21, 1};  // The neighbour greeted with another key.
constexpr Field kState{24, 3};
}  // namespace link_status

// The registers of a port. All but the first are counts of frames, which wrap.
enum class PortRegister : uint8_t {
  kStatus,
  kSent,        // Packets, each counted once.
  kReceived,    // Likewise.
  kBadFrames,   // A wrong CRC or length.
  kOutOfOrder,  // Intact, but a duplicate or behind a lost one.
  kReplayed,
  kRetries,  // Requests for an answer that was overdue.
};
constexpr uint32_t kPortRegisterCount = static_cast<uint32_t>(PortRegister::kRetries) + 1;

// Counts of commands that completed with Outcome::kDone, by the engine that ended them. They wrap.
// An allreduce, and a reduce at its root, end in the multicast engine.
enum class EngineCounter : uint8_t { kBarrier, kReduction, kMulticast, kPut, kExchange };
constexpr uint32_t kEngineCounterCount = static_cast<uint32_t>(EngineCounter::kExchange) + 1;

namespace reg {
constexpr uint32_t of_port(uint32_t port, PortRegister which) {
  return 0x300 + 0x20 * port + 4 * static_cast<uint32_t>(which);
}
constexpr uint32_t of_engine(EngineCounter which) {
  return 0x280 + 4 * static_cast<uint32_t>(which);
}
}  // namespace reg

}  // namespace hls
}  // namespace tutti
