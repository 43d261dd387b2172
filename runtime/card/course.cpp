#include "runtime/card/course.hpp"

namespace tutti::card {
namespace {

using enum CollectiveKind;

void add_buffers(const Collective& collective, uint32_t rank, Course& course) {
  const Block result = result_block(collective, rank);
  if (gives_data(collective, rank)) {
    course.sources = {{0, {static_cast<const std::byte*>(collective.source), course.bytes}}};
  }
  if (gets_data(collective, rank) && result.bytes != 0) {
    course.destinations = {{static_cast<size_t>(result.offset),
                            {static_cast<std::byte*>(collective.destination), result.bytes}}};
  }
}

TreePlace line_between(std::optional<uint32_t> child, std::optional<uint32_t> parent) {
  TreePlace place{.parent = parent, .children = {}};
  if (child) place.children.push_back(*child);
  return place;
}

Course line_course(const GroupPlan& plan, const Collective& collective) {
  const uint32_t rank = plan.rank();
  Course course{
      .opcode = collective.kind == kExscan ? hls::Opcode::kExscan : hls::Opcode::kScan,
      .tree = line_between(rank > 0 ? std::optional(rank - 1) : std::nullopt,
                           rank + 1 < plan.size() ? std::optional(rank + 1) : std::nullopt),
      .bytes = vector_bytes(collective, plan.size())};
  add_buffers(collective, rank, course);
  return course;
}

// The blocks follow each other in the order of the ring, each from a word. A block starts one card
// after its owner, so the next block starts one hop later, and the cables stay busy.
Course ring_course(const Card& card, const GroupPlan& plan, const Collective& collective) {
  const uint32_t previous = plan.along_ring(plan.size() - 1);
  Course course{.opcode = hls::Opcode::kReduceScatter,
                .tree = line_between(previous, plan.along_ring(1)),
                .own_stretch_first = plan.ring().front() == plan.rank()};
  size_t stretches = 0;
  for (const uint32_t member : plan.ring()) {
    const auto [offset, bytes] = collective.source_block(member);
    const size_t start = course.bytes;
    course.bytes += size_t{card.words_in(bytes)} * card.word_bytes();
    if (member == plan.rank() || member == previous) {
      course.stretches.at(stretches++) = card.words_in(start);
      course.stretches.at(stretches++) = card.words_in(course.bytes);
    }
    if (bytes == 0) continue;
    course.sources.push_back(
        {start, {static_cast<const std::byte*>(collective.source) + offset, bytes}});
    if (member == plan.rank()) {
      course.destinations = {{start, {static_cast<std::byte*>(collective.destination), bytes}}};
    }
  }
  return course;
}

hls::Opcode opcode_of(CollectiveKind kind) {
  if (kind == kBroadcast) return hls::Opcode::kBroadcast;
  return kind == kReduce ? hls::Opcode::kReduce : hls::Opcode::kAllreduce;
}

}  // namespace

Course plan_course(const Card& card, GroupPlan& plan, const Collective& collective) {
  const bool scatters = collective.kind == kReduceScatter;
  if (collective.kind == kScan || collective.kind == kExscan || (scatters && plan.size() == 1)) {
    return line_course(plan, collective);
  }
  // A short reduce-scatter is an allreduce, of which each member keeps its own block.
  const CollectiveKind kind = scatters ? kAllreduce : collective.kind;
  const size_t bytes = vector_bytes(collective, plan.size());
  const TreeShape shape = collective.tree
                              ? *collective.tree
                              : plan.trees().choose(kind, collective.root, card.words_in(bytes));
  if (scatters && shape == TreeShape::kChain) return ring_course(card, plan, collective);
  Course course{opcode_of(kind), plan.trees().place(shape, kind, collective.root), bytes};
  add_buffers(collective, plan.rank(), course);
  return course;
}

}  // namespace tutti::card
