#include "tests/runtime/card/call.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "hls/interface/limits.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;

template <class T>
bool are_close(const std::vector<std::byte>& expected, const std::byte* result, size_t terms) {
  for (size_t offset = 0; offset < expected.size(); offset += sizeof(T)) {
    T wanted;
    T found;
    std::memcpy(&wanted, &expected[offset], sizeof(T));
    std::memcpy(&found, result + offset, sizeof(T));
    const T bound = wanted * static_cast<T>(terms) * std::numeric_limits<T>::epsilon();
    if (std::isnan(found) || std::abs(found - wanted) > bound) return false;
  }
  return true;
}

}  // namespace

card::Collective random_collective(Random& random, CollectiveKind kind, size_t bytes,
                                   uint32_t members) {
  if (kind == kBarrier) return card::Collective::barrier();
  using enum hls::ElementType;
  using enum hls::Operation;
  using enum ExchangeMethod;
  card::Collective collective{.kind = kind,
                              .bytes = bytes,
                              .type = random.pick(std::array{kI32, kI64, kU32, kU64, kF32, kF64}),
                              .operation = random.pick(std::array{kSum, kMin, kMax}),
                              .root = kind == kAllreduce ? 0 : random.below(members)};
  const size_t element =
      is_reduction(kind) ? hls::element_bytes(collective.type, collective.operation) : 1;
  collective.bytes = (bytes + element - 1) / element * element;
  collective.irregular = (is_exchange(kind) || kind == kReduceScatter) && random.one_in(2);
  if (random.one_in(2) && !is_exchange(kind)) collective.tree = random.pick(kTreeShapes);
  if (kind == kAlltoall && !random.one_in(4)) {
    collective.method = random.pick(std::array{kPhased, kPhasedAnd, kBarriers, kShift, kRandom});
  }
  if (kind == kAllgather && !random.one_in(4))
    collective.method = random.pick(std::array{kRing, kRing, kShift, kPhased});
  return collective;
}

size_t random_size(Random& random, uint32_t word_bytes, uint32_t most_words) {
  if (random.one_in(3)) return random.below(word_bytes + 1);
  if (random.one_in(4)) return random.below(size_t{most_words} * word_bytes);
  // Frames, windows, progress steps and staging rings are all powers of two.
  uint32_t words = 1U << random.below(std::bit_width(most_words));
  if (3 * words <= most_words && random.one_in(4)) words *= 3;
  const auto word = static_cast<int64_t>(word_bytes);
  const std::array<int64_t, 7> offsets{-word, -8, -1, 0, 1, 8, word};
  return static_cast<size_t>(words * word + random.pick(offsets));
}

Call::Call(Rig& rig, Team& team, const CallOptions& options, Random& random)
    : team_(team),
      collective_(options.collective),
      members_(team.size()),
      rounds_(is_float_sum(collective_) && collective_.kind <= kAllreduce && random.one_in(2)) {
  std::vector<Role> roles = cast_roles(collective_, team.size(), rounds_, random);
  for (uint32_t rank = 0; rank < team.size(); ++rank) {
    Member& member = members_[rank];
    card::Driver& driver = rig.driver(team.nodes[rank]);
    const auto place = [&] {
      using enum Guarded::Place;
      return options.place.value_or(random.pick(
          std::array{kOrdinary, kReachable, kReachable, kReachable, kReachableOffWord}));
    };
    member.role = std::move(roles[rank]);
    member.destination.emplace(driver, place(), member.role.before);
    if (!member.role.in_place) member.source.emplace(driver, place(), member.role.source);
  }
}

void Call::start(uint32_t rank) {
  Member& member = members_[rank];
  card::Collective collective = member.role.collective;
  collective.source =
      (member.source ? member.source : member.destination)->data() + member.role.source_offset;
  collective.destination = member.destination->data() + member.role.destination_offset;
  member.request = team_.groups[rank].start(collective);
  ++started_;
}

card::Progress Call::progress(uint32_t rank) {
  Member& member = members_[rank];
  if (member.checked) return {.done = true};
  const card::Progress progress = member.request->progress();
  if (progress.done) check(rank);
  return progress;
}

void Call::adopt_rounded_sum(uint32_t rank) {
  const std::vector<std::byte>& expected = members_[rank].role.after;
  const std::span<const std::byte> result = members_[rank].destination->span();
  const bool close = collective_.type == hls::ElementType::kF32
                         ? are_close<float>(expected, result.data(), members_.size())
                         : are_close<double>(expected, result.data(), members_.size());
  for (uint32_t other = 0; close && other < members_.size(); ++other) {
    if (other != rank && collective_.kind == kReduce) continue;
    members_[other].role.after.assign(result.begin(), result.end());
  }
  rounds_ = false;
}

void Call::check(uint32_t rank) {
  Member& member = members_[rank];
  if (rounds_ && (collective_.kind != kReduce || rank == collective_.root)) adopt_rounded_sum(rank);
  std::string problem = member.destination->difference_from(member.role.after);
  if (problem.empty() && member.source)
    problem = member.source->difference_from(member.role.source);
  if (checked_ != 0 && algorithm_ != member.request->algorithm()) problem = "the method differs";
  if (collective_.kind == kBarrier && started_ < members_.size()) problem = "it left too early";
  if (!problem.empty()) {
    throw std::runtime_error(describe() + ": on rank " + std::to_string(rank) + ", " + problem);
  }
  // The buffers are the caller's again, so a card that still reads them must get wrong results.
  std::ranges::fill((member.source ? member.source : member.destination)->span(), std::byte{0xEE});
  algorithm_ = member.request->algorithm();
  note_ = member.request->note();
  ++checked_;
  member.request.reset();
  member.checked = true;
}

std::string Call::describe() const {
  constexpr std::array kNames{"barrier",        "broadcast", "reduce", "allreduce",
                              "alltoall",       "allgather", "gather", "scatter",
                              "reduce-scatter", "scan",      "exscan"};
  std::string text = kNames.at(static_cast<size_t>(collective_.kind));
  if (collective_.irregular) text += "v";
  if (collective_.method) text.append(" by ").append(exchange_method_name(*collective_.method));
  text += " of " + std::to_string(collective_.bytes) + " bytes, root " +
          std::to_string(collective_.root) + ", type " +
          std::to_string(static_cast<int>(collective_.type)) + ", operation " +
          std::to_string(static_cast<int>(collective_.operation)) + ", tree ";
  text += collective_.tree ? tree_shape_name(*collective_.tree) : "by cost";
  text += ", nodes";
  for (const uint32_t node : team_.nodes) text += " " + std::to_string(node);
  return text;
}

}  // namespace tutti::test
