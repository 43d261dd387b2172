#include "runtime/card/small_transfer.hpp"

#include <algorithm>
#include <array>

#include "runtime/card/exchange/blocks.hpp"

namespace tutti::card {
namespace {

using enum CollectiveKind;

uint64_t doorbell_of(const GroupPlan& plan, const Collective& collective) {
  using namespace hls;
  const auto command = [&](Opcode opcode) { return doorbell_for(opcode, plan.slot()); };
  switch (collective.kind) {
    case kBarrier: return command(Opcode::kBarrier);
    case kBroadcast:
    case kScatter:
      return command(Opcode::kSmallBroadcast) |
             (plan.rank() == collective.root
                  ? doorbell::kIsRoot.put(1)
                  : doorbell::kSourceEdge.put(plan.source_edge(collective.root)));
    case kScan:
    case kExscan:
      return command(Opcode::kSmallScan) | arithmetic_fields(collective) |
             doorbell::kIsExclusive.put(collective.kind == kExscan);
    case kAllgather:
    case kGather:
      return command(Opcode::kSmallAllreduce) |
             arithmetic_fields({.type = ElementType::kU64, .operation = Operation::kSum});
    default: return command(Opcode::kSmallAllreduce) | arithmetic_fields(collective);
  }
}

size_t all_blocks_bytes(const Collective& collective, uint32_t members) {
  if (!collective.irregular) return members * collective.bytes;
  size_t bytes = 0;
  for (const Block& block : collective.destination_blocks) bytes += block.bytes;
  return bytes;
}

}  // namespace

SmallTransfer::SmallTransfer(Card& card, GroupPlan& plan, const Collective& collective)
    : Transfer("exchange"), card_(card), plan_(plan), doorbell_(doorbell_of(plan, collective)) {
  if (is_exchange(collective.kind)) {
    place_blocks(collective);
  } else {
    place_vector(collective);
  }
}

bool SmallTransfer::takes(const Collective& collective, const GroupPlan& plan,
                          uint32_t word_bytes) {
  const CollectiveKind kind = collective.kind;
  if (kind == kBarrier) return true;
  if (is_exchange(kind)) {
    return kind != kAlltoall && !collective.method &&
           (!collective.irregular || kind == kAllgather) &&
           all_blocks_bytes(collective, plan.size()) <= word_bytes;
  }
  return !collective.tree && vector_bytes(collective, plan.size()) <= word_bytes &&
         ((kind != kScan && kind != kExscan) || plan.pattern_finds_prefixes());
}

void SmallTransfer::place_vector(const Collective& collective) {
  if (gives_data(collective, plan_.rank())) {
    payload_bytes_ = vector_bytes(collective, plan_.size());
    source_.bytes = {static_cast<const std::byte*>(collective.source), payload_bytes_};
  }
  if (gets_data(collective, plan_.rank())) {
    const auto [offset, bytes] = result_block(collective, plan_.rank());
    results_.push_back(
        {static_cast<size_t>(offset), {static_cast<std::byte*>(collective.destination), bytes}});
  }
}

// In the word, the blocks lie end to end.
void SmallTransfer::place_blocks(const Collective& collective) {
  const uint32_t rank = plan_.rank();
  const ExchangeBlocks blocks(collective, rank, plan_.size());
  if (collective.kind == kScatter) {
    if (rank == collective.root) {
      payload_bytes_ = all_blocks_bytes(collective, plan_.size());
      source_.bytes = {static_cast<const std::byte*>(collective.source), payload_bytes_};
    }
    // In place, the root's block may be in memory that cannot be written.
    const std::span<std::byte> own = blocks.incoming(collective.root);
    if (own.data() != blocks.outgoing(rank).data())
      results_.push_back({rank * collective.bytes, own});
    return;
  }
  for (uint32_t member = 0; member < plan_.size(); ++member) {
    const size_t bytes = collective.destination_block(member).bytes;
    if (member == rank) {
      const std::span<const std::byte> own = blocks.outgoing(collective.root);
      source_ = {payload_bytes_, own.first(std::min(own.size(), bytes))};
    }
    if (!blocks.incoming(member).empty())
      results_.push_back({payload_bytes_, blocks.incoming(member)});
    payload_bytes_ += bytes;
  }
}

std::shared_ptr<Transfer> SmallTransfer::settle(Card& card, GroupPlan& plan) {
  auto transfer = std::make_shared<SmallTransfer>(card, plan, Collective::barrier());
  transfer->doorbell_ = doorbell_for(hls::Opcode::kSettle, plan.slot());
  return transfer;
}

bool SmallTransfer::is_broadcast() const {
  return hls::doorbell::kOpcode.get(doorbell_) ==
         static_cast<uint32_t>(hls::Opcode::kSmallBroadcast);
}

void SmallTransfer::post(bool first) {
  std::array<uint32_t, hls::kArgumentCount> arguments{};
  std::ranges::copy(source_.bytes,
                    std::as_writable_bytes(std::span(arguments)).subspan(source_.position).begin());
  place_ = plan_.take_place();
  card_.post(place_, first, doorbell_, std::span(arguments).first((payload_bytes_ + 3) / 4));
  posted_ = true;
  done_ = payload_bytes_ != 0 && results_.empty();
}

size_t SmallTransfer::advance() {
  const Status status = card_.status(place_);
  if (!status.done) return 0;
  for (const auto& [position, bytes] : results_) {
    std::copy_n(card_.result(place_) + position, bytes.size(), bytes.begin());
  }
  finish(status.cycles);
  return 0;
}

}  // namespace tutti::card
