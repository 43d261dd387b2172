#include "runtime/card/messages/put_queue.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace tutti::card {

uint32_t PutQueue::inline_bytes(uint32_t word_bytes) {
  return std::min(word_bytes, 4 * hls::argument::kRemoteOffset);
}

void PutQueue::collect() {
  for (; completed_ != posted_; ++completed_) {
    const QueuePlace oldest{hls::kPutQueue, static_cast<uint32_t>(completed_)};
    if (!card_.status(oldest).done) return;
    card_.clear_status(oldest);
  }
}

void PutQueue::put_inline(RemotePlace to, std::span<const std::byte> bytes) {
  std::array<uint32_t, hls::argument::kRemoteOffset> payload{};
  std::memcpy(payload.data(), bytes.data(), bytes.size());
  post(hls::Opcode::kSmallPut, to, bytes.size(), std::span(payload).first((bytes.size() + 3) / 4));
}

void PutQueue::put_from_memory(RemotePlace to, size_t offset, size_t bytes) {
  std::array<uint32_t, 2> arguments{};
  arguments[hls::argument::kWords] = card_.words_in(bytes);
  arguments[hls::argument::kSource] = static_cast<uint32_t>(offset / card_.word_bytes());
  card_.device().sync_to_card(offset, bytes);
  post(hls::Opcode::kPut, to, bytes, arguments);
}

void PutQueue::post(hls::Opcode opcode, RemotePlace to, size_t bytes,
                    std::span<const uint32_t> arguments) {
  using namespace hls;
  std::array<RegisterWrite, kArgumentCount + 1> writes{};
  uint32_t count = 0;
  for (const uint32_t argument : arguments) {
    writes[count] = {reg::kArguments + 4 * count, argument};
    ++count;
  }
  writes[count++] = {reg::kArguments + 4 * argument::kRemoteOffset, to.offset / card_.word_bytes()};
  writes[count++] = {reg::kDoorbell, doorbell::kOpcode.put(static_cast<uint32_t>(opcode)) |
                                         doorbell::kPutTailBytes.put(card_.tail_bytes(bytes)) |
                                         doorbell::kPutNode.put(card_.address_of(to.node))};
  card_.write(std::span(writes).first(count));
  ++posted_;
}

}  // namespace tutti::card
