#include "runtime/shm/cross_memory.hpp"

#include <sys/uio.h>

#include <chrono>
#include <thread>

namespace tutti::shm {
namespace {

// A system call may stop short.
bool copy_all(decltype(process_vm_readv)* system_call, pid_t process, const std::byte* theirs,
              std::span<const std::byte> ours) {
  for (size_t done = 0; done < ours.size();) {
    const iovec local{const_cast<std::byte*>(ours.data() + done), ours.size() - done};
    const iovec remote{const_cast<std::byte*>(theirs + done), ours.size() - done};
    const ssize_t copied = system_call(process, &local, 1, &remote, 1, 0);
    if (copied <= 0) return false;
    done += static_cast<size_t>(copied);
  }
  return true;
}

bool copy_through_gate(decltype(process_vm_readv)* system_call, CrossMemory::Peer peer,
                       const std::byte* theirs, std::span<const std::byte> ours) {
  ++peer.gate->copies;
  const bool copied = !peer.gate->is_closed && copy_all(system_call, peer.process, theirs, ours);
  --peer.gate->copies;
  return copied;
}

}  // namespace

void Gate::close() {
  using namespace std::chrono_literals;
  is_closed = true;
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (copies != 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
  }
}

bool CrossMemory::read(uint32_t member, const std::byte* theirs, std::span<std::byte> to) {
  return copy_through_gate(process_vm_readv, peers_[member], theirs, to);
}

bool CrossMemory::write(uint32_t member, std::byte* theirs, std::span<const std::byte> from) {
  return copy_through_gate(process_vm_writev, peers_[member], theirs, from);
}

}  // namespace tutti::shm
