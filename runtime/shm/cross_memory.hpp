// Linux's cross-memory attach, which containers and hardened kernels may forbid.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/board/medium.hpp"

namespace tutti::shm {

// A process's own, in shared memory. One that gives up a collective closes it, since its buffers
// may then be put to other uses. Zero bytes are an open gate.
struct Gate {
  // Returns once no copy is under way, or its maker seems dead.
  void close();

  std::atomic<uint32_t> copies;
  std::atomic<bool> is_closed;
};

class CrossMemory final : public board::PeerMemory {
 public:
  struct Peer {
    pid_t process;
    Gate* gate;
  };

  // By member.
  explicit CrossMemory(std::vector<Peer> peers) : peers_(std::move(peers)) {}

  bool read(uint32_t member, const std::byte* theirs, std::span<std::byte> to) override;
  bool write(uint32_t member, std::byte* theirs, std::span<const std::byte> from) override;

 private:
  std::vector<Peer> peers_;
};

}  // namespace tutti::shm
