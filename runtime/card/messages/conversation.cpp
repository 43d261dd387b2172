#include "runtime/card/messages/conversation.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "runtime/card/card_error.hpp"

namespace tutti::card {
namespace {

// Puts run in order, so a long message goes in pieces, which lets others pass. This many keep the
// link full while the host hears of one and posts the next.
constexpr size_t kPieceWords = 512;
constexpr size_t kPiecesUnderWay = 3;

constexpr hls::Field kOfferNumber{0, Note::kTagBits};

Note note_with_number(NoteKind kind, uint32_t tag, uint64_t number) {
  return {kind, tag, std::as_bytes(std::span(&number, 1))};
}

uint64_t number_in(const Note& note) {
  uint64_t number = 0;
  std::memcpy(&number, note.bytes.data(), sizeof(number));
  return number;
}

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

bool Conversation::progress() {
  while (const std::optional<Note> note = cells_.receive()) take(*note);
  // Notes go first, so that they do not queue behind this step's pieces.
  send_notes();
  stream();
  send_notes();
  return cells_.return_cells() && outgoing_.empty() && offered_by_number_.empty() &&
         streaming_.empty() && unread_.empty() && waiting_by_tag_.empty() && arriving_.empty();
}

void Conversation::take(const Note& note) {
  if (note.kind == NoteKind::kAnswer) {
    take_answer(note);
  } else if (note.kind == NoteKind::kDelivered) {
    if (arriving_.empty()) throw CardError("a peer delivered a message that was not asked for");
    const auto& [state, room] = arriving_.front();
    card_.device().sync_from_card(offset_of(room.data()), state->size);
    state->done = true;
    arriving_.pop_front();
  } else {
    const Arrival arrival{note, kOfferNumber.get(offers_seen_)};
    if (note.kind == NoteKind::kOffer) ++offers_seen_;
    if (const auto wanted = take_oldest(waiting_by_tag_, note.tag)) {
      match(arrival, *wanted);
    } else {
      early_by_tag_.emplace(note.tag, arrival);
    }
  }
}

void Conversation::match(const Arrival& arrival, const Receive& receive) {
  const bool is_offer = arrival.note.kind == NoteKind::kOffer;
  MessageState& state = *receive.state;
  state.size = is_offer ? number_in(arrival.note) : arrival.note.size;
  state.too_long = state.size > receive.room.size();
  if (!is_offer) {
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

void Conversation::send_notes() {
  while (!outgoing_.empty() && cells_.try_send(outgoing_.front().note)) {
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
    outgoing_.push_back({{NoteKind::kDelivered, 0}, message.state, puts_.posted()});
    streaming_.pop_front();
  }
}

}  // namespace tutti::card
