// Linux's cross-memory attach, which containers and hardened kernels may forbid.
#pragma once

#include <sys/types.h>

#include <utility>
#include <vector>

#include "runtime/board/medium.hpp"

namespace tutti::shm {

class CrossMemory final : public board::PeerMemory {
 public:
  // By member.
  explicit CrossMemory(std::vector<pid_t> processes) : processes_(std::move(processes)) {}

  bool read(uint32_t member, const std::byte* theirs, std::span<std::byte> to) override;
  bool write(uint32_t member, std::byte* theirs, std::span<const std::byte> from) override;

 private:
  std::vector<pid_t> processes_;
};

}  // namespace tutti::shm
