#include "runtime/card/exchange/program.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace tutti::card {
namespace {

// A ring passes on the first part of a block while the last is still arriving.
uint32_t ring_parts(Slicing slicing) {
  constexpr uint32_t kMostParts = 8;
  constexpr uint32_t kLeastWords = 2 * hls::kFrameWords;
  return std::clamp(slicing.words / kLeastWords, 1U, kMostParts);
}

// Not std::shuffle, whose order differs between libraries.
void shuffle(std::vector<hls::ExchangeStep>& steps, uint32_t seed) {
  std::mt19937 random(seed);
  for (size_t left = steps.size(); left > 1; --left) {
    std::swap(steps[left - 1], steps[random() % left]);
  }
}

}  // namespace

uint32_t Programmer::most_steps(Slicing slicing) const {
  if (is_timed(method_)) return slicing.plan->most_moves();
  return (plan_.size() - 1) * (method_ == ExchangeMethod::kRing ? ring_parts(slicing) : 1);
}

uint32_t Programmer::commands_in_a_round() const {
  if (card_.topology().switched() != nullptr && is_scheduled(method_)) {
    return static_cast<uint32_t>(plan_.itinerary(method_).size());
  }
  if (method_ == ExchangeMethod::kTwoStage) return 2;
  if (method_ != ExchangeMethod::kBarriers) return 1;
  return static_cast<uint32_t>(card_.phase_table().phases().size());
}

Program Programmer::program(const Workspace& space, uint32_t round, uint32_t command) const {
  if (is_timed(method_)) return timed(space, round, command);
  if (method_ == ExchangeMethod::kRing) return ring(space, round);
  if (card_.topology().switched() != nullptr && method_ != ExchangeMethod::kRandom) {
    const std::span<const Turn> turns = plan_.itinerary(method_);
    return switched(space, round, is_scheduled(method_) ? turns.subspan(command, 1) : turns);
  }
  if (method_ == ExchangeMethod::kBarriers) return scheduled(space, round, command, command + 1);
  if (!is_scheduled(method_)) return direct(space, round);
  return scheduled(space, round, 0, static_cast<uint32_t>(card_.phase_table().phases().size()));
}

hls::ExchangeStep Programmer::step(uint32_t peer, Extent source, uint32_t position) const {
  using namespace hls::exchange_step;
  return {plan_.peer(peer, 0), source.word, position,
          static_cast<uint32_t>(kWords.put(card_.words_in(source.bytes)) |
                                kTailBytes.put(card_.tail_bytes(source.bytes)))};
}

hls::ExchangeStep Programmer::own_step(const Workspace& space, uint32_t round,
                                       uint32_t peer) const {
  return step(peer, space.outgoing(round, peer), space.position(plan_.rank(), peer));
}

Program Programmer::direct(const Workspace& space, uint32_t round) const {
  Program program;
  for (uint32_t shift = 1; shift < plan_.size(); ++shift) {
    const uint32_t peer = plan_.along_ring(shift);
    if (blocks_.sends_to(peer)) program.steps.push_back(own_step(space, round, peer));
    if (blocks_.hears_from(peer)) ++program.arrivals;
  }
  if (method_ == ExchangeMethod::kRandom) shuffle(program.steps, card_.node());
  return program;
}

Program Programmer::scheduled(const Workspace& space, uint32_t round, uint32_t first,
                              uint32_t end) const {
  Program program{.steps = {},
                  .rule = method_ == ExchangeMethod::kPhasedAnd ? hls::PhaseRule::kAllPorts
                                                                : hls::PhaseRule::kEachPort,
                  .first_phase = first,
                  .end_phase = end};
  for (const Phase& phase : card_.phase_table().phases().subspan(first, end - first)) {
    if (phase.destination) {
      program.steps.push_back(own_step(space, round, plan_.ring()[*phase.destination]));
    }
    if (phase.receives) ++program.arrivals;
  }
  return program;
}

Program Programmer::switched(const Workspace& space, uint32_t round,
                             std::span<const Turn> turns) const {
  using namespace hls::exchange_step;
  // A step can wait only for a block that is sure to come, in the same command.
  const bool paced = !is_scheduled(method_) && (blocks_.kind() == CollectiveKind::kAlltoall ||
                                                blocks_.kind() == CollectiveKind::kAllgather);
  Program program;
  for (const Turn& turn : turns) {
    if (turn.from && blocks_.hears_from(plan_.ring()[*turn.from])) ++program.arrivals;
    if (!turn.to || !blocks_.sends_to(plan_.ring()[*turn.to])) continue;
    hls::ExchangeStep one = own_step(space, round, plan_.ring()[*turn.to]);
    one.peer |= static_cast<uint32_t>(hls::peer::kNode.put(hls::node::kY.put(turn.alias)) |
                                      kWaits.put(paced && turn.waits) |
                                      kRelayed.put(paced && turn.is_awaited));
    program.steps.push_back(one);
  }
  return program;
}

Program Programmer::ring(const Workspace& space, uint32_t round) const {
  using namespace hls::exchange_step;
  const uint32_t members = plan_.size();
  const uint32_t next = plan_.along_ring(1);
  const uint32_t parts = ring_parts(space.slicing());
  const uint32_t part_words =
      (space.slicing().words - 1) / (parts * hls::kFrameWords) * hls::kFrameWords +
      hls::kFrameWords;
  const size_t part_bytes = size_t{part_words} * card_.word_bytes();

  Program program;
  for (uint32_t turn = 0; turn < members; ++turn) {
    const uint32_t origin = plan_.along_ring(members - turn);
    const Extent block = turn == 0 ? space.outgoing(round, next) : space.incoming(round, origin);
    for (uint32_t part = 0; part * part_bytes < block.bytes; ++part) {
      if (turn != 0) ++program.arrivals;
      if (origin == next) continue;
      const Extent source{block.word + part * part_words,
                          std::min(block.bytes - part * part_bytes, part_bytes)};
      hls::ExchangeStep one = step(next, source, space.position(origin, next) + part * part_words);
      one.peer |= static_cast<uint32_t>(kWaits.put(turn != 0) | kRelayed.put(turn + 2 < members));
      program.steps.push_back(one);
    }
  }
  return program;
}

}  // namespace tutti::card
