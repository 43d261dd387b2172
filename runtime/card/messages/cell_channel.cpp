#include "runtime/card/messages/cell_channel.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace tutti::card {
namespace {

// The first byte is never zero, and is enough to find the marker.
namespace envelope {
constexpr hls::Field kSizePlusOne{0, 6};
constexpr hls::Field kKind{6, 2};
constexpr hls::Field kTag{8, Note::kTagBits};
constexpr uint32_t kBytes = 4;
}  // namespace envelope

namespace marker {
constexpr hls::Field kReceived{0, 7};
constexpr hls::Field kPresent{7, 1};
}  // namespace marker

// A count may be overtaken by a newer one, and so lag by two rounds of cells.
static_assert(uint64_t{2} * MemoryMap::kMostCells <= marker::kReceived.max());

uint32_t load(std::byte& byte) {
  return std::to_integer<uint32_t>(std::atomic_ref(byte).load(std::memory_order_acquire));
}

}  // namespace

Note::Note(NoteKind note_kind, uint32_t note_tag, std::span<const std::byte> contents)
    : kind(note_kind), tag(note_tag), size(static_cast<uint32_t>(contents.size())) {
  std::ranges::copy(contents, bytes.begin());
}

uint32_t CellChannel::payload_bytes(uint32_t word_bytes) {
  return PutQueue::inline_bytes(word_bytes) - envelope::kBytes - 1;
}

bool CellChannel::try_send(const Note& note) {
  const MemoryMap& map = card_.map();
  if (sent_ - freed_by_peer_ == map.cells_per_peer) {
    const size_t offset = map.freed_count(peer_);
    card_.device().sync_from_card(offset, sizeof(uint64_t));
    const std::atomic_ref count(*reinterpret_cast<uint64_t*>(&card_.memory()[offset]));
    freed_by_peer_ = std::max(freed_by_peer_, count.load(std::memory_order_acquire));
  }
  if (sent_ - freed_by_peer_ == map.cells_per_peer || !puts_.has_room()) return false;

  const auto head = static_cast<uint32_t>(envelope::kSizePlusOne.put(note.size + 1) |
                                          envelope::kKind.put(static_cast<uint32_t>(note.kind)) |
                                          envelope::kTag.put(note.tag));
  decltype(Note::bytes) cell{};
  std::memcpy(cell.data(), &head, envelope::kBytes);
  std::ranges::copy(note.payload(), &cell[envelope::kBytes]);
  const uint32_t marker_at = envelope::kBytes + note.size;
  cell[marker_at] =
      static_cast<std::byte>(marker::kPresent.put(1) | marker::kReceived.put(received_));
  puts_.put_inline({peer_, map.cell(card_.node(), sent_)}, std::span(cell).first(marker_at + 1));
  ++sent_;
  returned_ = received_;
  return true;
}

std::optional<Note> CellChannel::receive() {
  const size_t offset = card_.map().cell(peer_, received_);
  const std::span<std::byte> cell = card_.memory().subspan(offset, card_.word_bytes());
  card_.device().sync_from_card(offset, cell.size());
  const uint32_t size_plus_one = envelope::kSizePlusOne.get(load(cell[0]));
  if (size_plus_one == 0) return std::nullopt;
  const uint32_t size = size_plus_one - 1;
  const uint32_t mark = load(cell[envelope::kBytes + size]);
  if (mark == 0) return std::nullopt;

  uint32_t head = 0;
  std::memcpy(&head, cell.data(), envelope::kBytes);
  const Note note(static_cast<NoteKind>(envelope::kKind.get(head)), envelope::kTag.get(head),
                  cell.subspan(envelope::kBytes, size));
  std::ranges::fill(cell, std::byte{0});
  card_.device().sync_to_card(offset, cell.size());
  ++received_;
  freed_by_peer_ = std::max(freed_by_peer_, sent_ - marker::kReceived.get(sent_ - mark));
  return note;
}

bool CellChannel::return_cells() {
  if (2 * (received_ - returned_) < card_.map().cells_per_peer) return true;
  if (!puts_.has_room()) return false;
  puts_.put_inline({peer_, card_.map().freed_count(card_.node())},
                   std::as_bytes(std::span(&received_, 1)));
  returned_ = received_;
  return true;
}

}  // namespace tutti::card
