// Reads commands from the host's rings, many at a time.
#pragma once

#include "hls/host/command.hpp"
#include "hls/host/dma.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct CommandFetcher : Kernel<CommandFetcher<Bits>> {
  // A place for every group, so that the queues never wait here.
  Stream<QueueEntry, kGroupSlots> fetches;
  Port<HostRead> reads;
  PacketInlet<Bits> entries;
  Port<Command> commands;

  void tick() {
    if (!fetches.empty() && !reads.full()) request(fetches.read());
    if (!entries.heads.empty() && !entries.words.empty() && !commands.full()) {
      collect(entries.words.read());
    }
  }

 private:
  static constexpr uint32_t kArgumentWords = kEntryDoorbell / Word<Bits>::kBytes;
  static constexpr uint32_t kPerWord = kArgumentCount / kArgumentWords;

  void request(const QueueEntry& entry) {
    HostRead read;
    read.header.slot = entry.slot;
    read.header.words = kArgumentWords + 1;
    read.offset = command_entry(entry.slot, entry.number) / Word<Bits>::kBytes;
    reads.write(read);
  }

  void collect(const Word<Bits>& word) {
    if (collected_ == kArgumentWords) {
      // The entry belongs to its ring's group, whatever it says.
      Command command = command_;
      command.doorbell = static_cast<uint32_t>((word.lane[0] & ~doorbell::kSlot.put(~uint64_t{0})) |
                                               doorbell::kSlot.put(entries.heads.read().slot));
      commands.write(command);
      collected_ = 0;
      return;
    }
    for (uint32_t index = 0; index < kArgumentCount; ++index) {
      if (index / kPerWord != collected_) continue;
      command_.arguments[index] =
          static_cast<uint32_t>(word.lane[index % kPerWord / 2] >> (index % 2 * 32));
    }
    ++collected_;
  }

  Command command_;
  UInt<index_bits(kArgumentWords + 1)> collected_;
};

}  // namespace hls
}  // namespace tutti
