#include "runtime/card/stream_transfer.hpp"

#include <algorithm>
#include <bit>

namespace tutti::card {
namespace {

// A grant's round trip between neighbours holds nearly 512 words at line rate, and a read's 256.
constexpr uint32_t kPeerWindowWords = 1024;
constexpr uint32_t kHostWindowWords = 512;

hls::Opcode opcode_of(CollectiveKind kind) {
  if (kind == CollectiveKind::kBroadcast) return hls::Opcode::kBroadcast;
  return kind == CollectiveKind::kReduce ? hls::Opcode::kReduce : hls::Opcode::kAllreduce;
}

const TreePlace& tree_for(TreePlanner& trees, const Collective& collective, uint32_t words) {
  const TreeShape shape =
      collective.tree ? *collective.tree : trees.choose(collective.kind, collective.root, words);
  return trees.place(shape, collective.kind, collective.root);
}

}  // namespace

StreamTransfer::StreamTransfer(Card& card, GroupPlan& plan, const Collective& collective,
                               uint32_t number)
    : Transfer(""),
      card_(card),
      plan_(plan),
      collective_(collective),
      place_{plan.slot(), number},
      tree_(tree_for(plan.trees(), collective, words_in(collective.bytes))),
      gives_(gives_data(collective, plan.rank())),
      gets_(gets_data(collective, plan.rank())),
      source_(gives_ ? card.word_offset(collective.source, collective.bytes) : 0),
      destination_(gets_ ? card.word_offset(collective.destination, collective.bytes) : 0) {
  algorithm_ = tree_shape_name(tree_.shape);
}

uint32_t StreamTransfer::words_in(size_t bytes) const {
  return static_cast<uint32_t>((bytes + card_.word_bytes() - 1) / card_.word_bytes());
}

uint32_t StreamTransfer::frames_in(size_t bytes) const {
  return (words_in(bytes) + hls::kFrameWords - 1) / hls::kFrameWords;
}

void StreamTransfer::post(bool first) {
  if (!first) return;
  if (!staging_ && !(source_ && destination_)) {
    staging_.emplace(
        card_, plan_.slot(), gives_ ? static_cast<const std::byte*>(collective_.source) : nullptr,
        gets_ ? static_cast<std::byte*>(collective_.destination) : nullptr, collective_.bytes);
  }
  // A command with nothing ready would only cost another doorbell.
  if (staging_ && staging_->ready() == 0) return;
  take_windows();
  send_command();
  posted_ = true;
}

void StreamTransfer::take_windows() {
  const uint32_t words = words_in(collective_.bytes);
  const uint32_t for_peer = std::min(words, kPeerWindowWords);
  if (collective_.kind != CollectiveKind::kBroadcast) {
    const auto children = static_cast<uint32_t>(tree_.children.size());
    child_window_ = card_.child_windows().take(plan_.slot(), children, for_peer);
    host_window_ = card_.host_windows().take(plan_.slot(), 1, std::min(words, kHostWindowWords));
  }
  if (collective_.kind != CollectiveKind::kReduce || gets_) {
    multicast_window_ = card_.multicast_windows().take(plan_.slot(), 1, for_peer);
  }
}

void StreamTransfer::send_command() {
  using namespace hls;
  const size_t bytes = collective_.bytes;
  const uint32_t ring = staging_ ? words_in(staging_->offset()) : 0;
  const int ring_log = staging_ ? std::countr_zero(words_in(staging_->size())) : 0;
  announced_frames_ = frames_in(staging_ ? staging_->ready() : bytes);
  if (!staging_ && gives_)
    card_.device().sync_to_card(size_t{*source_} * card_.word_bytes(), bytes);

  std::array<uint32_t, kArgumentCount> arguments{};
  arguments[argument::kWords] = words_in(bytes);
  arguments[argument::kSource] = staging_ ? ring : *source_;
  arguments[argument::kDestination] = staging_ ? ring : *destination_;
  arguments[argument::kLayout] =
      static_cast<uint32_t>(layout::kChildCount.put(tree_.children.size()) |
                            layout::kTailBytes.put((bytes - 1) % card_.word_bytes() + 1) |
                            layout::kRingLog.put(ring_log));
  arguments[argument::kReadyFrames] = announced_frames_;
  arguments[argument::kFoldWindows] = child_window_.argument | host_window_.argument
                                                                   << window::kBits;
  arguments[argument::kMulticastWindow] = multicast_window_.argument;
  arguments[argument::kParent] = tree_.parent ? plan_.peer(*tree_.parent, tree_.index_at_parent + 1)
                                              : plan_.peer(plan_.rank(), 0);
  uint32_t count = argument::kChildren;
  for (const uint32_t child : tree_.children) arguments[count++] = plan_.peer(child, 0);

  card_.post(place_, true,
             doorbell_for(opcode_of(collective_.kind), plan_.slot()) |
                 arithmetic_fields(collective_) | doorbell::kIsRoot.put(!tree_.parent),
             std::span(arguments).first(count));
}

void StreamTransfer::announce_frames() {
  const uint32_t frames = frames_in(staging_->ready());
  if (frames != announced_frames_) {
    card_.write(
        {{{hls::reg::kDoorbell, doorbell_for(hls::Opcode::kAdvance, plan_.slot()) |
                                    hls::doorbell::kFrames.put(frames - announced_frames_)}}});
    announced_frames_ = frames;
  }
  // The card now needs nothing more from this host.
  if (!gets_ && staging_->all_ready()) done_ = true;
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
    const size_t finished =
        status.done ? collective_.bytes : size_t{status.words} * card_.word_bytes();
    copied = staging_->copy(finished);
    if (!staging_->emptied()) return copied;
  } else if (status.done && gets_) {
    card_.device().sync_from_card(size_t{*destination_} * card_.word_bytes(), collective_.bytes);
  }
  if (status.done) {
    staging_.reset();
    finish(status.cycles);
  }
  return copied;
}

}  // namespace tutti::card
