#include "tools/tutti/sim/message_transport.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tutti::cli {
namespace {

constexpr uint32_t kTag = 0;
constexpr size_t kChunkBytes = size_t{64} * 1024;

}  // namespace

MessageTransport::MessageTransport(const Experiment& experiment, sim::Host& host,
                                   card::Driver& driver)
    : profile_(experiment.profile), staged_(experiment.staged), host_(host), driver_(driver) {}

template <class Byte, class Start>
void MessageTransport::in_chunks(size_t step, std::span<Byte> bytes, const Start& start) {
  do {
    const size_t size = staged_ ? std::min(kChunkBytes, bytes.size()) : bytes.size();
    ++transfers_[step].chunks_left;
    start(bytes.first(size));
    bytes = bytes.subspan(size);
  } while (!bytes.empty());
}

std::optional<card::Buffer> MessageTransport::bounce_for(std::span<const std::byte> bytes) {
  if (driver_.messenger().can_use(bytes)) return std::nullopt;
  std::optional<card::Buffer> bounce = driver_.allocate(bytes.size());
  if (!bounce) throw std::runtime_error("no room for a message in a host's card memory");
  return bounce;
}

void MessageTransport::copy(std::span<const std::byte> from, std::span<std::byte> into) {
  std::ranges::copy(from, into.begin());
  host_.spend(profile_.copy_cycles(from.size()));
}

void MessageTransport::send(size_t step, uint32_t peer, std::span<const std::byte> bytes) {
  host_.spend(profile_.cycles(profile_.host_message_ns));
  in_chunks(step, bytes, [&](std::span<const std::byte> part) {
    unsent_.push_back({.step = step, .peer = peer, .from = part});
  });
  start_sends();
}

void MessageTransport::receive(size_t step, uint32_t peer, std::span<std::byte> room) {
  transfers_[step].receives = true;
  in_chunks(step, room, [&](std::span<std::byte> part) {
    Chunk& chunk =
        started_.emplace_back(Chunk{.step = step, .into = part, .bounce = bounce_for(part)});
    chunk.message =
        driver_.messenger().receive(peer, kTag, chunk.bounce ? chunk.bounce->span() : part);
  });
}

bool MessageTransport::start_sends() {
  while (!unsent_.empty()) {
    Chunk& chunk = started_.emplace_back(std::move(unsent_.front()));
    unsent_.pop_front();
    chunk.bounce = bounce_for(chunk.from);
    if (chunk.bounce) {
      copy(chunk.from, chunk.bounce->span());
      chunk.from = chunk.bounce->span();
    }
    chunk.message = driver_.messenger().send(chunk.peer, kTag, chunk.from);
    if (chunk.bounce) return true;
  }
  return false;
}

bool MessageTransport::end_chunks() {
  bool copied = false;
  for (auto chunk = started_.begin(); chunk != started_.end();) {
    const bool needs_copy = chunk->bounce && !chunk->into.empty();
    if (!chunk->message.value().done() || (needs_copy && copied)) {
      ++chunk;
      continue;
    }
    if (needs_copy) copy(chunk->bounce->span(), chunk->into);
    copied |= needs_copy;
    --transfers_.at(chunk->step).chunks_left;
    chunk = started_.erase(chunk);
  }
  return copied;
}

bool MessageTransport::poll() {
  host_.spend(profile_.copy_cycles(driver_.messenger().progress().copied_bytes));
  const bool copied_in = start_sends();
  return end_chunks() || copied_in;
}

bool MessageTransport::ended(size_t step) {
  const Transfer transfer = transfers_.at(step);
  if (transfer.chunks_left != 0) return false;
  if (transfer.receives) host_.spend(profile_.cycles(profile_.host_message_ns));
  transfers_.erase(step);
  return true;
}

}  // namespace tutti::cli
