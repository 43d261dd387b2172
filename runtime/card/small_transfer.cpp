#include "runtime/card/small_transfer.hpp"

#include <array>
#include <cstring>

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

SmallTransfer::SmallTransfer(Card& card, const GroupPlan& plan, const Collective& collective,
                             uint32_t number)
    : Transfer("exchange"),
      card_(card),
      collective_(collective),
      place_{plan.slot(), number},
      doorbell_(doorbell_of(plan, collective)),
      gives_(gives_data(collective, plan.rank())),
      gets_(gets_data(collective, plan.rank())) {}

std::shared_ptr<Transfer> SmallTransfer::settle(Card& card, const GroupPlan& plan,
                                                uint32_t number) {
  auto transfer = std::make_shared<SmallTransfer>(card, plan, Collective::barrier(), number);
  transfer->doorbell_ = doorbell_for(hls::Opcode::kSettle, plan.slot());
  return transfer;
}

void SmallTransfer::post(bool first) {
  std::array<uint32_t, hls::kArgumentCount> payload{};
  if (gives_) std::memcpy(payload.data(), collective_.source, collective_.bytes);
  card_.post(place_, first, doorbell_,
             std::span(payload).first(gives_ ? (collective_.bytes + 3) / 4 : 0));
  posted_ = true;
  done_ = gives_ && !gets_;
}

size_t SmallTransfer::advance() {
  const Status status = card_.status(place_);
  if (!status.done) return 0;
  if (gets_) std::memcpy(collective_.destination, card_.result(place_), collective_.bytes);
  finish(status.cycles);
  return 0;
}

}  // namespace tutti::card
