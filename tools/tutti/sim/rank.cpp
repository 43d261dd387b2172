#include "tools/tutti/sim/rank.hpp"

#include "runtime/card/messages/messenger.hpp"
#include "tools/tutti/sim/layout.hpp"

namespace tutti::cli {
namespace {

constexpr uint16_t kJobKey = 1;
constexpr uint16_t kTag = 0;
// They differ, or an overrun that carries one guard into another would not show.
constexpr std::byte kSourceFiller{0xA5};
constexpr std::byte kDestinationFiller{0x3C};

}  // namespace

Rank::Rank(const Experiment& experiment, const Contents& contents, uint32_t rank, sim::Host& host,
           card::Device& device)
    : experiment_(experiment),
      contents_(contents),
      rank_(rank),
      host_(host),
      driver_(device, experiment.topology, rank, kJobKey),
      source_(driver_, source_layout(experiment, rank).bytes, experiment.staged, kSourceFiller),
      destination_(driver_, destination_layout(experiment, rank).bytes, experiment.staged,
                   kDestinationFiller) {
  contents.fill(rank, source_.vector());
}

card::GroupMember Rank::open_group() {
  return {rank_, driver_.open_group().value()};
}

void Rank::install_group(std::span<const card::GroupMember> members) {
  group_ = driver_.install_group(members, rank_);
  if (experiment_.exchanges()) group_->prepare_exchanges();
}

void Rank::start() {
  if (!experiment_.takes_part(rank_)) {
    finish_time_ = host_.now();
    return;
  }
  progress_ = experiment_.call == Call::kSend ? start_message() : start_collective();
  host_.on_wake([this] { poll(); });
  host_.wake_at(host_.now());
}

std::function<card::Progress()> Rank::start_collective() {
  card::Collective collective = {
      .kind = experiment_.traits().kind.value(),
      .source = experiment_.gives_data(rank_) ? source_.vector().data() : nullptr,
      .destination = experiment_.gets_result(rank_) ? destination_.vector().data() : nullptr,
      .bytes = experiment_.bytes,
      .type = experiment_.type,
      .operation = experiment_.operation,
      .root = experiment_.root,
      .tree = experiment_.tree,
      .method = experiment_.method,
      .irregular = experiment_.traits().irregular};
  if (collective.irregular) {
    collective.bytes = 0;
    if (source_is_divided(experiment_)) {
      collective.source_blocks = source_layout(experiment_, rank_).blocks;
    } else {
      collective.bytes = source_.vector().size();
    }
    if (destination_is_divided(experiment_)) {
      collective.destination_blocks = destination_layout(experiment_, rank_).blocks;
    } else {
      collective.bytes = destination_.vector().size();
    }
  }
  return [this, request = group_.value().start(collective)]() mutable {
    const card::Progress progress = request.progress();
    if (progress.done) {
      algorithm_ = request.algorithm();
      note_ = request.note();
    }
    return progress;
  };
}

std::function<card::Progress()> Rank::start_message() {
  card::Messenger& messenger = driver_.messenger();
  card::Message message = rank_ == experiment_.root
                              ? messenger.send(experiment_.receiver, kTag, source_.vector())
                              : messenger.receive(experiment_.root, kTag, destination_.vector());
  algorithm_ = experiment_.bytes <= messenger.inline_bytes() ? "inline" : "rendezvous";
  return [message]() mutable { return message.progress(); };
}

void Rank::poll() {
  if (finish_time_) return;
  const card::Progress progress = progress_();
  host_.spend(experiment_.profile.copy_cycles(progress.copied_bytes));
  if (progress.done) {
    finish_time_ = host_.now();
    error_at_finish_ = wrong_result();
  } else if (progress.copied_bytes != 0) {
    host_.wake_at(host_.now());
  }
}

std::string Rank::wrong_result() const {
  return contents_.check_result(rank_, destination_.vector(), kDestinationFiller);
}

std::string Rank::error() const {
  if (!error_at_finish_.empty()) return error_at_finish_;
  if (!wrong_result().empty()) return "its result changed after the call had ended";
  if (!source_.guards_intact() || !destination_.guards_intact()) {
    return "bytes outside its buffers were written";
  }
  return contents_.source_intact(rank_, source_.vector()) ? "" : "its source was overwritten";
}

}  // namespace tutti::cli
