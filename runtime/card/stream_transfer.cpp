#include "runtime/card/stream_transfer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tutti::card {
namespace {

// A grant's round trip between neighbours holds nearly 512 words at line rate, and a read's 256.
constexpr uint32_t kPeerWindowWords = 1024;
constexpr uint32_t kHostWindowWords = 512;

}  // namespace

StreamTransfer::StreamTransfer(Card& card, GroupPlan& plan, const Collective& collective)
    : Transfer(""),
      card_(card),
      plan_(plan),
      course_(plan_course(card, plan, collective)),
      arithmetic_(arithmetic_fields(collective)) {
  algorithm_ = tree_shape_name(course_.tree.shape);
  if (collective.source == collective.destination && gets()) protect_source();
  source_ = start_in_memory(course_.sources);
  destination_ = start_in_memory(course_.destinations);
  // Only a ring's own block leaves the rest of its destination alone, and it writes whole words.
  const size_t written = gets() ? course_.destinations.front().bytes.size() : 0;
  if (course_.opcode == hls::Opcode::kReduceScatter
          ? written % card.word_bytes() != 0
          : collective.kind == CollectiveKind::kReduceScatter && written != course_.bytes) {
    destination_.reset();
  }
}

// In rank order, a result in place lands only on input that has been read.
void StreamTransfer::protect_source() {
  const auto address = [](const Part<const std::byte>& part) { return part.bytes.data(); };
  if (std::ranges::is_sorted(course_.sources, {}, address)) return;
  std::span<std::byte>& result = course_.destinations.front().bytes;
  held_.resize(result.size());
  held_for_ = std::exchange(result, held_);
}

// If the parts lie in card-reachable memory just as they do in the stream.
template <class Byte>
std::optional<uint32_t> StreamTransfer::start_in_memory(const Parts<Byte>& parts) const {
  std::optional<uint32_t> start;
  for (const auto& [position, bytes] : parts) {
    const std::optional<uint32_t> word = card_.word_offset(bytes.data(), bytes.size());
    if (!word || (start && *start != *word - card_.words_in(position))) return std::nullopt;
    start = *word - card_.words_in(position);
  }
  return start.value_or(0);
}

// Only the stream's last frame may be partly filled.
uint32_t StreamTransfer::ready_frames() const {
  const size_t frame_bytes = size_t{hls::kFrameWords} * card_.word_bytes();
  const bool is_partial = staging_ && !staging_->all_ready();
  return static_cast<uint32_t>((is_partial ? staging_->ready() : course_.bytes + frame_bytes - 1) /
                               frame_bytes);
}

void StreamTransfer::post(bool first) {
  if (!first) return;
  if (!staging_ && !(source_ && destination_)) {
    staging_.emplace(card_, plan_.slot(), course_.sources, course_.destinations, course_.bytes);
  }
  // A command with nothing ready would only cost another doorbell.
  if (staging_ && staging_->ready() == 0) return;
  take_windows();
  send_command();
  posted_ = true;
}

void StreamTransfer::take_windows() {
  const uint32_t words = card_.words_in(course_.bytes);
  const uint32_t for_peer = std::min(words, kPeerWindowWords);
  if (course_.opcode != hls::Opcode::kBroadcast) {
    const auto children = static_cast<uint32_t>(course_.tree.children.size());
    child_window_ = card_.child_windows().take(plan_.slot(), children, for_peer);
    host_window_ = card_.host_windows().take(plan_.slot(), 1, std::min(words, kHostWindowWords));
  }
  if (course_.opcode == hls::Opcode::kReduce ? gets() : !course_.is_line()) {
    multicast_window_ = card_.multicast_windows().take(plan_.slot(), 1, for_peer);
  }
}

void StreamTransfer::send_command() {
  using namespace hls;
  const size_t bytes = course_.bytes;
  const TreePlace& tree = course_.tree;
  const uint32_t ring = staging_ ? card_.words_in(staging_->offset()) : 0;
  const int ring_log = staging_ ? std::countr_zero(card_.words_in(staging_->size())) : 0;
  announced_frames_ = ready_frames();
  if (!staging_ && !course_.sources.empty()) {
    card_.device().sync_to_card(size_t{*source_} * card_.word_bytes(), bytes);
  }

  std::array<uint32_t, kArgumentCount> arguments{};
  arguments[argument::kWords] = card_.words_in(bytes);
  arguments[argument::kSource] = staging_ ? ring : *source_;
  arguments[argument::kDestination] = staging_ ? ring : *destination_;
  arguments[argument::kLayout] = static_cast<uint32_t>(
      layout::kChildCount.put(tree.children.size()) |
      layout::kTailBytes.put(card_.tail_bytes(bytes)) | layout::kRingLog.put(ring_log) |
      layout::kOwnStretchFirst.put(course_.own_stretch_first));
  arguments[argument::kReadyFrames] = announced_frames_;
  arguments[argument::kFoldWindows] = child_window_.argument | host_window_.argument
                                                                   << window::kBits;
  arguments[argument::kMulticastWindow] = multicast_window_.argument;
  arguments[argument::kParent] = tree.parent ? plan_.peer(*tree.parent, tree.index_at_parent + 1)
                                             : plan_.peer(plan_.rank(), 0);
  uint32_t count = argument::kChildren;
  for (const uint32_t child : tree.children) arguments[count++] = plan_.peer(child, 0);
  if (course_.opcode == Opcode::kReduceScatter) {
    std::ranges::copy(course_.stretches, &arguments[argument::kStretches]);
    count = kArgumentCount;
  }

  place_ = plan_.take_place();
  card_.post(place_, true,
             doorbell_for(course_.opcode, plan_.slot()) | arithmetic_ |
                 doorbell::kIsRoot.put(!tree.parent),
             std::span(arguments).first(count));
}

void StreamTransfer::announce_frames() {
  const uint32_t frames = ready_frames();
  if (frames != announced_frames_) {
    card_.write(
        {{{hls::reg::kDoorbell, doorbell_for(hls::Opcode::kAdvance, plan_.slot()) |
                                    hls::doorbell::kFrames.put(frames - announced_frames_)}}});
    announced_frames_ = frames;
  }
  // The card now needs nothing more from this host.
  if (!gets() && staging_->all_ready()) done_ = true;
}

size_t StreamTransfer::advance() {
  if (!posted_) return staging_->copy(0);
  if (staging_) announce_frames();
  const Status status = card_.status(place_);
  if (status.done) {
    for (Window* window : {&child_window_, &host_window_, &multicast_window_})
      window->lease.reset();
  }

  size_t copied = 0;
  if (staging_) {
    const size_t finished = status.done ? course_.bytes : size_t{status.words} * card_.word_bytes();
    copied = staging_->copy(finished);
    if (!staging_->emptied()) return copied;
  } else if (status.done && gets()) {
    const std::span<std::byte> result = course_.destinations.front().bytes;
    card_.device().sync_from_card(static_cast<size_t>(result.data() - card_.memory().data()),
                                  result.size());
  }
  if (status.done) {
    std::ranges::copy(held_, held_for_.begin());
    staging_.reset();
    finish(status.cycles);
  }
  return copied;
}

}  // namespace tutti::card
