#include "runtime/core/card_path.hpp"

#include <utility>

namespace tutti::core {

class CardPath::CardRequest final : public Request {
 public:
  CardRequest(CardPath& path, Started started) : path_(path), started_(std::move(started)) {}

  Step step() override {
    if (!started_.request.done()) {
      const card::Progress progress = started_.request.progress();
      if (!started_.request.done()) {
        return progress.copied_bytes == 0 ? Step::kBlocked : Step::kAdvanced;
      }
    }
    path_.retire(std::move(started_));
    return Step::kDone;
  }

 private:
  CardPath& path_;
  Started started_;
};

CardPath::CardPath(std::unique_ptr<devices::AttachedCard> device, Statistics& statistics)
    : device_(std::move(device)),
      driver_(*device_, device_->facts().topology, device_->facts().node, device_->facts().job_key),
      statistics_(statistics) {}

std::unique_ptr<Request> CardPath::start(card::Group& group, const Call& call,
                                         const Buffers& buffers,
                                         std::optional<ExchangeMethod> method) {
  const CollectiveKind kind = kind_of(call.routine).value();
  const bool sized_by_member = is_irregular(call.routine) || kind == CollectiveKind::kReduceScatter;
  card::Collective collective{.kind = kind,
                              .source = buffers.source,
                              .destination = buffers.destination,
                              .bytes = sized_by_member ? buffers.single_bytes : call.bytes,
                              .root = call.root,
                              .method = method,
                              .irregular = is_irregular(call.routine),
                              .source_blocks = buffers.source_blocks,
                              .destination_blocks = buffers.destination_blocks};
  if (call.reduction) {
    collective.type = call.reduction->type.value();
    collective.operation = call.reduction->operation.value();
  }
  auto request =
      std::make_unique<CardRequest>(*this, Started{call.routine, group.start(collective), method});
  // Now, while the card is busy anyway.
  collect_stragglers();
  return request;
}

Step CardPath::settle() {
  const bool caught_up = collect_stragglers();
  return driver_.close_dropped_groups() && caught_up ? Step::kDone : Step::kBlocked;
}

void CardPath::retire(Started started) {
  const std::lock_guard lock(mutex_);
  if (started.request.card_done()) {
    account_for(started);
  } else {
    stragglers_.push_back(std::move(started));
  }
}

void CardPath::account_for(const Started& finished) {
  const card::Request& request = finished.request;
  statistics_.count_card_cycles(finished.routine, request.card_cycles());
  log_.record(finished.routine, request.algorithm(), request.card_cycles());
  log_.note(request.note());
  if (request.note().empty() && finished.method && is_scheduled(*finished.method) &&
      request.algorithm() == exchange_method_name(ExchangeMethod::kShift)) {
    log_.note(
        "some all-to-alls used shifts: a schedule needs a member on every card, and serves one "
        "communicator at a time");
  }
}

bool CardPath::collect_stragglers() {
  const std::lock_guard lock(mutex_);
  std::erase_if(stragglers_, [this](Started& straggler) {
    if (!straggler.request.card_done()) straggler.request.progress();
    if (!straggler.request.card_done()) return false;
    account_for(straggler);
    return true;
  });
  return stragglers_.empty();
}

}  // namespace tutti::core
