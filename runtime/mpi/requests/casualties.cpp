#include "runtime/mpi/requests/casualties.hpp"

#include "runtime/mpi/card_faults.hpp"

namespace tutti::mpi {
namespace {

// Gives what goes in the status's MPI_ERROR.
int end_if_done(MPI_Request& handle, MPI_Status& status, bool frees) {
  int is_done = 0;
  const int code = frees ? PMPI_Test(&handle, &is_done, &status)
                         : PMPI_Request_get_status(handle, &is_done, &status);
  return code != MPI_SUCCESS || is_done != 0 ? code : MPI_ERR_PENDING;
}

}  // namespace

int Casualty::raise() const {
  const int code = raise_fault(communicator, fault);
  return is_in_status ? MPI_ERR_IN_STATUS : code;
}

Casualty answer_with_fault(std::span<MPI_Request> handles, const Tickets::Found& failed,
                           const Answers& answers) {
  using enum Answers::Form;
  const Ticket& first = *failed.front().second;
  Casualty casualty{first.communicator(), *first.work().fault(), answers.form != kOne};
  const bool has_statuses = answers.statuses != nullptr && answers.statuses != MPI_STATUSES_IGNORE;

  size_t answered = 0;
  auto next = failed.begin();
  for (size_t index = 0; index < handles.size(); ++index) {
    const bool has_failed = next != failed.end() && next->first == index;
    if (!has_failed && answers.form != kAll) continue;
    if (has_failed) next++->second->complete_as_answered_for();
    MPI_Status status = Ticket::empty_status();
    const int code = end_if_done(handles[index], status, answers.frees);
    status.MPI_ERROR = has_failed ? error_code(casualty.fault) : code;
    if (has_statuses) answers.statuses[answered] = status;
    if (answers.indices != nullptr) answers.indices[answered] = static_cast<int>(index);
    ++answered;
    if (answers.form == kOne) break;
  }
  if (answers.flag != nullptr) *answers.flag = 1;
  if (answers.count != nullptr) *answers.count = static_cast<int>(answered);
  return casualty;
}

}  // namespace tutti::mpi
