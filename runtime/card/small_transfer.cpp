#include "runtime/card/small_transfer.hpp"

#include <algorithm>
#include <array>

namespace tutti::card {
namespace {

uint64_t doorbell_of(const GroupPlan& plan, const Collective& collective) {
  if (collective.kind == CollectiveKind::kBarrier)
    return doorbell_for(hls::Opcode::kBarrier, plan.slot());
  if (collective.kind != CollectiveKind::kBroadcast) {
    return doorbell_for(hls::Opcode::kSmallAllreduce, plan.slot()) | arithmetic_fields(collective);
  }
  return doorbell_for(hls::Opcode::kSmallBroadcast, plan.slot()) |
         (plan.rank() == collective.root
              ? hls::doorbell::kIsRoot.put(1)
              : hls::doorbell::kSourceEdge.put(plan.source_edge(collective.root)));
}

}  // namespace

SmallTransfer::SmallTransfer(Card& card, GroupPlan& plan, const Collective& collective)
    : Transfer("exchange"), card_(card), plan_(plan), doorbell_(doorbell_of(plan, collective)) {
  if (gives_data(collective, plan.rank())) {
    payload_ = {static_cast<const std::byte*>(collective.source),
                vector_bytes(collective, plan.size())};
  }
  if (gets_data(collective, plan.rank())) {
    const Block block = result_block(collective, plan.rank());
    result_ = {static_cast<std::byte*>(collective.destination), block.bytes};
    result_offset_ = static_cast<size_t>(block.offset);
  }
}

bool SmallTransfer::takes(const Collective& collective, uint32_t members, uint32_t word_bytes) {
  using enum CollectiveKind;
  const CollectiveKind kind = collective.kind;
  if (is_exchange(kind) || kind == kScan || kind == kExscan) return false;
  return kind == kBarrier || (vector_bytes(collective, members) <= word_bytes && !collective.tree);
}

std::shared_ptr<Transfer> SmallTransfer::settle(Card& card, GroupPlan& plan) {
  auto transfer = std::make_shared<SmallTransfer>(card, plan, Collective::barrier());
  transfer->doorbell_ = doorbell_for(hls::Opcode::kSettle, plan.slot());
  return transfer;
}

void SmallTransfer::post(bool first) {
  std::array<uint32_t, hls::kArgumentCount> arguments{};
  std::ranges::copy(payload_, std::as_writable_bytes(std::span(arguments)).begin());
  place_ = plan_.take_place();
  card_.post(place_, first, doorbell_, std::span(arguments).first((payload_.size() + 3) / 4));
  posted_ = true;
  done_ = !payload_.empty() && result_.empty();
}

size_t SmallTransfer::advance() {
  const Status status = card_.status(place_);
  if (!status.done) return 0;
  std::copy_n(card_.result(place_) + result_offset_, result_.size(), result_.begin());
  finish(status.cycles);
  return 0;
}

}  // namespace tutti::card
