#include "tests/runtime/card/call.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "hls/interface/limits.hpp"
#include "tests/support/reference_fold.hpp"

namespace tutti::test {
namespace {

using enum CollectiveKind;

bool folds(CollectiveKind kind) {
  return kind == kReduce || kind == kAllreduce;
}

bool is_float_sum(const card::Collective& collective) {
  return folds(collective.kind) && collective.operation == hls::Operation::kSum &&
         (collective.type == hls::ElementType::kF32 || collective.type == hls::ElementType::kF64);
}

// Positive, so that the error of any order of summing is small beside the sum.
template <class T>
void fill_with_numbers(std::vector<std::byte>& bytes, bool whole, Random& random) {
  for (size_t offset = 0; offset < bytes.size(); offset += sizeof(T)) {
    const T value = static_cast<T>(1 + random.below(60'000)) / static_cast<T>(whole ? 1 : 977);
    std::memcpy(&bytes[offset], &value, sizeof(T));
  }
}

std::vector<std::byte> make_input(const card::Collective& collective, bool rounds, Random& random) {
  std::vector<std::byte> bytes = random.bytes(collective.bytes);
  if (!is_float_sum(collective)) return bytes;
  if (collective.type == hls::ElementType::kF32) {
    fill_with_numbers<float>(bytes, !rounds, random);
  } else {
    fill_with_numbers<double>(bytes, !rounds, random);
  }
  return bytes;
}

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
  card::Collective collective{
      .kind = kind,
      .bytes = bytes,
      .type = static_cast<hls::ElementType>(random.below(hls::kElementTypes)),
      .operation = static_cast<hls::Operation>(random.below(hls::kOperations)),
      .root = kind == kAllreduce ? 0 : random.below(members)};
  const size_t element = folds(kind) ? hls::element_bytes(collective.type) : 1;
  collective.bytes = (bytes + element - 1) / element * element;
  if (random.one_in(2)) collective.tree = random.pick(kTreeShapes);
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
      rounds_(is_float_sum(collective_) && random.one_in(2)) {
  for (uint32_t rank = 0; rank < team.size(); ++rank) {
    Member& member = members_[rank];
    card::Driver& driver = rig.driver(team.nodes[rank]);
    const auto place = [&] {
      using enum Guarded::Place;
      return options.place.value_or(random.pick(
          std::array{kOrdinary, kReachable, kReachable, kReachable, kReachableOffWord}));
    };
    member.input = make_input(collective_, rounds_, random);
    member.source.emplace(driver, place(), member.input);
    if (folds(collective_.kind) && random.one_in(2)) {
      member.destination.emplace(driver, place(), member.input);
    }
  }
  expected_ = members_[collective_.root].input;
  for (uint32_t rank = 0; folds(collective_.kind) && rank < team.size(); ++rank) {
    if (rank == collective_.root) continue;
    reference_fold(collective_.type, collective_.operation, expected_.data(),
                   members_[rank].input.data(), expected_.size());
  }
}

bool Call::gets_result(uint32_t rank) const {
  return collective_.kind != kReduce || rank == collective_.root;
}

void Call::start(uint32_t rank) {
  Member& member = members_[rank];
  card::Collective collective = collective_;
  collective.source = member.source->data();
  collective.destination = (member.destination ? member.destination : member.source)->data();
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

void Call::adopt_rounded_sum(const std::byte* result) {
  const bool close = collective_.type == hls::ElementType::kF32
                         ? are_close<float>(expected_, result, members_.size())
                         : are_close<double>(expected_, result, members_.size());
  if (close) std::copy_n(result, expected_.size(), expected_.begin());
  rounds_ = false;
}

void Call::check(uint32_t rank) {
  Member& member = members_[rank];
  const Guarded& result = member.destination ? *member.destination : *member.source;
  if (rounds_ && gets_result(rank)) adopt_rounded_sum(result.data());
  std::string problem = result.difference_from(gets_result(rank) ? expected_ : member.input);
  if (problem.empty() && member.destination) problem = member.source->difference_from(member.input);
  if (collective_.kind == kBarrier && started_ < members_.size()) problem = "it left too early";
  if (!problem.empty()) {
    throw std::runtime_error(describe() + ": on rank " + std::to_string(rank) + ", " + problem);
  }
  // The buffers are the caller's again, so a card that still reads them must get wrong results.
  std::ranges::fill(member.source->span(), std::byte{0xEE});
  member.request.reset();
  member.checked = true;
}

std::string Call::describe() const {
  constexpr std::array kNames{"barrier", "broadcast", "reduce", "allreduce"};
  std::string text = kNames.at(static_cast<size_t>(collective_.kind));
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
