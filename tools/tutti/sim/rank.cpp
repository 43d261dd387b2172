#include "tools/tutti/sim/rank.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "runtime/card/messages/messenger.hpp"
#include "tools/tutti/sim/vectors.hpp"

namespace tutti::cli {
namespace {

constexpr uint16_t kJobKey = 1;
constexpr uint16_t kTag = 0;
// They differ, or an overrun that carries one guard into another would not show.
constexpr std::byte kSourceFiller{0xA5};
constexpr std::byte kDestinationFiller{0x3C};

CollectiveKind kind_of(Call call) {
  switch (call) {
    case Call::kBarrier: return CollectiveKind::kBarrier;
    case Call::kBroadcast: return CollectiveKind::kBroadcast;
    case Call::kReduce: return CollectiveKind::kReduce;
    case Call::kAllreduce: return CollectiveKind::kAllreduce;
    case Call::kSend: break;
  }
  throw std::invalid_argument("not a collective");
}

}  // namespace

Rank::Rank(const Experiment& experiment, std::span<const std::byte> expected, uint32_t rank,
           sim::Host& host, card::Device& device)
    : experiment_(experiment),
      expected_(expected),
      rank_(rank),
      host_(host),
      driver_(device, experiment.topology, rank, kJobKey),
      source_(driver_, experiment.gives_data(rank) ? experiment.bytes : 0, experiment.staged,
              kSourceFiller),
      destination_(driver_, experiment.gets_result(rank) ? experiment.bytes : 0, experiment.staged,
                   kDestinationFiller) {
  fill_source(experiment, rank, source_.vector());
}

card::GroupMember Rank::open_group() {
  return {rank_, driver_.open_group().value()};
}

void Rank::install_group(std::span<const card::GroupMember> members) {
  group_ = driver_.install_group(members, rank_);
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
  card::Request request = group_.value().start(
      {.kind = kind_of(experiment_.call),
       .source = experiment_.gives_data(rank_) ? source_.vector().data() : nullptr,
       .destination = experiment_.gets_result(rank_) ? destination_.vector().data() : nullptr,
       .bytes = experiment_.bytes,
       .type = experiment_.type,
       .operation = experiment_.operation,
       .root = experiment_.root,
       .tree = experiment_.tree});
  algorithm_ = request.algorithm();
  return [request]() mutable { return request.progress(); };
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
  const std::span<const std::byte> result = destination_.vector();
  if (result.empty() || std::memcmp(result.data(), expected_.data(), result.size()) == 0) return {};
  const auto [got, wanted] = std::ranges::mismatch(result, expected_);
  return fmt::format("byte {} of its result is {:#04x}, not {:#04x}", got - result.begin(),
                     std::to_integer<int>(*got), std::to_integer<int>(*wanted));
}

std::string Rank::error() const {
  if (!error_at_finish_.empty()) return error_at_finish_;
  if (!wrong_result().empty()) return "its result changed after the call had ended";
  if (!source_.guards_intact() || !destination_.guards_intact()) {
    return "bytes outside its buffers were written";
  }
  std::vector<std::byte> source(source_.vector().size());
  fill_source(experiment_, rank_, source);
  return std::ranges::equal(source, source_.vector()) ? "" : "its source was overwritten";
}

}  // namespace tutti::cli
