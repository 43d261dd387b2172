#include "runtime/card/messages/conversation.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "runtime/card/card_error.hpp"
#include "runtime/card/messages/messenger.hpp"

namespace tutti::card {
namespace {

// Puts run in order, so a long message goes in pieces, which lets others pass. This many keep the
// link full while the host hears of one and posts the next.
constexpr size_t kPieceWords = 512;
constexpr size_t kPiecesUnderWay = 3;

constexpr hls::Field kOfferNumber{0, Note::kTagBits};

// In an offer's length.
constexpr uint64_t kInRing = uint64_t{1} << 63U;

Note note_with_number(NoteKind kind, uint32_t tag, uint64_t number) {
  return {kind, tag, std::as_bytes(std::span(&number, 1))};
}

Note notice(Notice what, uint64_t number) {
  return note_with_number(NoteKind::kNotice, static_cast<uint32_t>(what), number);
}

uint64_t number_in(const Note& note) {
  uint64_t number = 0;
  std::memcpy(&number, note.bytes.data(), sizeof(number));
  return number;
}

// A ring's extent, in words, fits the shortest payload of any card.
constexpr hls::Field kRingStart{0, 32};
constexpr hls::Field kRingWords{32, 32};

template <class Map>
std::optional<typename Map::mapped_type> take_oldest(Map& map, uint32_t key) {
  const auto oldest = map.lower_bound(key);
  if (oldest == map.end() || oldest->first != key) return std::nullopt;
  return std::move(map.extract(oldest).mapped());
}

}  // namespace

size_t Conversation::offset_of(const std::byte* start) const {
  return static_cast<size_t>(start - card_.memory().data());
}

std::shared_ptr<MessageState> Conversation::send(uint32_t tag, std::span<const std::byte> bytes) {
  auto state = std::make_shared<MessageState>();
  state->size = bytes.size();
  if (bytes.size() <= CellChannel::payload_bytes(card_.word_bytes())) {
    outgoing_.push_back({{NoteKind::kMessage, tag, bytes}, state});
    return state;
  }
  take_notes();
  if (peers_ring_ && bytes.size() <= Messenger::kMostEagerBytes &&
      peers_ring_->has_room(bytes.size(), freed_by_peer_)) {
    outgoing_.push_back(
        {.note = note_with_number(NoteKind::kOffer, tag, kInRing | bytes.size()),
         .completes = state,
         .first = EagerPut{offset_of(bytes.data()), peers_ring_->take(bytes.size())}});
  } else {
    if (offered_by_number_.contains(kOfferNumber.get(offers_made_))) {
      throw CardError("a long message is still unreceived after 2^24 later ones to the same node");
    }
    outgoing_.push_back({note_with_number(NoteKind::kOffer, tag, bytes.size())});
    offered_by_number_[kOfferNumber.get(offers_made_++)] = {state, offset_of(bytes.data())};
  }
  return state;
}

std::shared_ptr<MessageState> Conversation::receive(uint32_t tag, std::span<std::byte> room) {
  const Receive wanted{std::make_shared<MessageState>(), room};
  if (const auto arrival = take_oldest(early_by_tag_, tag)) {
    match(*arrival, wanted);
  } else {
    waiting_by_tag_.emplace(tag, wanted);
  }
  return wanted.state;
}

bool Conversation::open_ring(size_t bytes) {
  if (inbox_) return true;
  std::optional<RangeAllocator::Lease> memory = card_.heap().allocate(bytes);
  if (!memory) return false;
  const size_t word = card_.word_bytes();
  const EagerRing::Extent extent = inbox_.emplace(std::move(*memory), word).extent();
  outgoing_.push_back({notice(
      Notice::kRing, kRingStart.put(extent.start / word) | kRingWords.put(extent.bytes / word))});
  return true;
}

bool Conversation::progress() {
  take_notes();
  // Notes go first, so that they do not queue behind this step's pieces.
  send_notes();
  stream();
  send_notes();
  owes_cells_ = !cells_.return_cells();
  return is_done() && waiting_by_tag_.empty();
}

bool Conversation::is_done() const {
  return !owes_cells_ && outgoing_.empty() && offered_by_number_.empty() && streaming_.empty() &&
         unread_.empty() && arriving_.empty() &&
         waiting_by_tag_.size() == waiting_by_tag_.count(Messenger::kDriverTag);
}

void Conversation::take_notes() {
  while (const std::optional<Note> note = cells_.receive()) {
    switch (note->kind) {
      case NoteKind::kMessage:
      case NoteKind::kOffer: take_message(*note); break;
      case NoteKind::kAnswer: take_answer(*note); break;
      case NoteKind::kNotice: take_notice(*note); break;
    }
  }
}

void Conversation::take_message(const Note& note) {
  Arrival arrival{note, kOfferNumber.get(offers_seen_)};
  if (note.kind == NoteKind::kOffer && (number_in(note) & kInRing) != 0) {
    if (!inbox_) throw CardError("a peer used an eager ring that it was not given");
    arrival.letter = inbox_->arrive(number_in(note) & ~kInRing);
  } else if (note.kind == NoteKind::kOffer) {
    ++offers_seen_;
  }
  if (const auto wanted = take_oldest(waiting_by_tag_, note.tag)) {
    match(arrival, *wanted);
  } else {
    early_by_tag_.emplace(note.tag, arrival);
  }
}

void Conversation::take_notice(const Note& note) {
  const uint64_t number = number_in(note);
  const uint64_t word = card_.word_bytes();
  switch (static_cast<Notice>(note.tag)) {
    case Notice::kRing:
      peers_ring_.emplace(
          EagerRing::Extent{kRingStart.get(number) * word, kRingWords.get(number) * word}, word);
      return;
    case Notice::kFreed: freed_by_peer_ = number; return;
    case Notice::kDelivered: break;
  }
  if (arriving_.empty()) throw CardError("a peer delivered a message that was not asked for");
  const auto& [state, room] = arriving_.front();
  card_.device().sync_from_card(offset_of(room.data()), state->size);
  state->done = true;
  arriving_.pop_front();
}

void Conversation::read_letter(const EagerInbox::Letter& letter, const Receive& receive) {
  MessageState& state = *receive.state;
  if (!state.too_long) {
    card_.device().sync_from_card(letter.offset, state.size);
    std::ranges::copy(card_.memory().subspan(letter.offset, state.size), receive.room.begin());
    copied_bytes_ += state.size;
  }
  state.done = true;
  if (const std::optional<uint64_t> freed = inbox_.value().release(letter)) {
    outgoing_.push_back({notice(Notice::kFreed, *freed)});
  }
}

void Conversation::match(const Arrival& arrival, const Receive& receive) {
  const bool is_offer = arrival.note.kind == NoteKind::kOffer;
  MessageState& state = *receive.state;
  state.size = is_offer ? number_in(arrival.note) & ~kInRing : arrival.note.size;
  state.too_long = state.size > receive.room.size();
  if (arrival.letter) {
    read_letter(*arrival.letter, receive);
  } else if (!is_offer) {
    if (!state.too_long) std::ranges::copy(arrival.note.payload(), receive.room.begin());
    state.done = true;
  } else if (state.too_long) {
    outgoing_.push_back({{NoteKind::kAnswer, arrival.offer_number}, receive.state});
  } else {
    outgoing_.push_back({note_with_number(NoteKind::kAnswer, arrival.offer_number,
                                          offset_of(receive.room.data()))});
    arriving_.push_back(receive);
  }
}

void Conversation::take_answer(const Note& answer) {
  std::optional<LongSend> offered = take_oldest(offered_by_number_, answer.tag);
  if (!offered) throw CardError("a peer answered an offer that was not made");
  if (answer.size == 0) {
    offered->state->too_long = true;
    offered->state->done = true;
  } else {
    offered->destination = number_in(answer);
    streaming_.push_back(std::move(*offered));
  }
}

bool Conversation::put_ahead(Outgoing& outgoing) {
  if (!outgoing.first) return true;
  if (!puts_.has_room()) return false;
  puts_.put_from_memory({peer_, outgoing.first->destination}, outgoing.first->source,
                        outgoing.completes->size);
  outgoing.after_puts = puts_.posted();
  outgoing.first.reset();
  return true;
}

void Conversation::send_notes() {
  while (!outgoing_.empty() && put_ahead(outgoing_.front()) &&
         cells_.try_send(outgoing_.front().note)) {
    Outgoing& sent = outgoing_.front();
    if (sent.after_puts != 0) {
      unread_.push_back(std::move(sent));
    } else if (sent.completes) {
      sent.completes->done = true;
    }
    outgoing_.pop_front();
  }
  while (!unread_.empty() && unread_.front().after_puts <= puts_.completed()) {
    unread_.front().completes->done = true;
    unread_.pop_front();
  }
}

void Conversation::stream() {
  while (!pieces_.empty() && pieces_.front() <= puts_.completed()) {
    pieces_.pop_front();
  }
  while (!streaming_.empty() && pieces_.size() < kPiecesUnderWay && puts_.has_room()) {
    LongSend& message = streaming_.front();
    const size_t start = message.posted_bytes;
    const size_t bytes = std::min(message.state->size - start, kPieceWords * card_.word_bytes());
    puts_.put_from_memory({peer_, message.destination + start}, message.source + start, bytes);
    pieces_.push_back(puts_.posted());
    message.posted_bytes += bytes;
    if (message.posted_bytes < message.state->size) continue;
    outgoing_.push_back({{NoteKind::kNotice, static_cast<uint32_t>(Notice::kDelivered)},
                         message.state,
                         puts_.posted()});
    streaming_.pop_front();
  }
}

}  // namespace tutti::card
