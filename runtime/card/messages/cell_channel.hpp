// Short notes to and from one peer, in order. Each is one put into the next of the cells that the
// other side keeps for this one, and goes only when that cell is known to be free.
//
// A cell holds a 4-byte envelope, the payload and a marker byte. A host sees a write from its
// lowest address up, so the envelope says where the marker will be, and the marker that the note is
// whole. Markers also return cells; when no note goes back, a count is put in a word of its own.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/card/messages/put_queue.hpp"

namespace tutti::card {

enum class NoteKind : uint8_t {
  kMessage,  // A whole short message.
  kOffer,    // The length of a long one, and whether it lies in the eager ring already.
  kAnswer,   // Where the offer numbered `tag` may go; empty if it does not fit.
  kNotice,   // Its tag is a Notice.
};

enum class Notice : uint8_t {
  kDelivered,  // The oldest offer that was answered has arrived.
  kRing,       // The extent of an eager ring for the peer.
  kFreed,      // The count of that ring's bytes that may be used again.
};

struct Note {
  static constexpr uint32_t kTagBits = 24;

  Note(NoteKind note_kind, uint32_t note_tag, std::span<const std::byte> contents = {});
  std::span<const std::byte> payload() const { return std::span(bytes).first(size); }

  NoteKind kind;
  uint32_t tag;
  uint32_t size;
  std::array<std::byte, sizeof(uint32_t) * hls::kArgumentCount> bytes{};
};

class CellChannel {
 public:
  CellChannel(Card& card, PutQueue& puts, uint32_t peer) : card_(card), puts_(puts), peer_(peer) {}

  static uint32_t payload_bytes(uint32_t word_bytes);

  // False if it has to wait for a cell, or for room in the queue of puts.
  bool try_send(const Note& note);
  std::optional<Note> receive();
  // Tells the peer of its free cells, if it may be running short. False if that has to wait.
  bool return_cells();

 private:
  Card& card_;
  PutQueue& puts_;
  uint32_t peer_;
  // Counts of notes.
  uint64_t sent_ = 0;
  uint64_t freed_by_peer_ = 0;
  uint64_t received_ = 0;
  uint64_t returned_ = 0;
};

}  // namespace tutti::card
