#include "runtime/mpi/requests/batch.hpp"

#include <algorithm>
#include <utility>

namespace tutti::mpi {

Batch::Batch(std::span<MPI_Request> handles) : handles_(handles) {
  for (auto& [index, plan] : Plans::find(handles)) {
    if (!plan->needs_stand_in()) continue;
    MPI_Request plan_handle =
        std::exchange(handles[index], plan->ticket() ? plan->ticket()->handle() : MPI_REQUEST_NULL);
    stand_ins_.push_back({index, std::move(plan), plan_handle});
  }
  open_ = Tickets::find(handles);
  const auto nulls = static_cast<size_t>(std::ranges::count(handles, MPI_REQUEST_NULL));
  may_end_early_ = open_.empty() || open_.size() + nulls < handles.size();
  ++Ticket::open_batches;
}

Batch::~Batch() {
  --Ticket::open_batches;
  for (const StandIn& stand_in : stand_ins_) {
    MPI_Request ticket = std::exchange(handles_[stand_in.index], stand_in.plan_handle);
    if (ticket == MPI_REQUEST_NULL) stand_in.plan->deactivate();
  }
}

bool Batch::settle() {
  Checker* checker = Checker::current();
  const bool is_checking = checker != nullptr && checker->has_open_calls();
  if (is_checking) checker->poll();
  for (const auto& entry : open_) {
    if (entry.second->has_failed()) failed_.push_back(entry);
  }
  if (has_failed()) return true;
  const auto is_complete = [](const auto& entry) { return entry.second->complete_if_done(); };
  if (std::erase_if(open_, is_complete) != 0) may_end_early_ = true;
  return open_.empty() && !is_checking;
}

void Batch::advance() {
  if (open_.empty()) return;
  Layer::current()->runtime().progress();
  settle();
}

}  // namespace tutti::mpi
