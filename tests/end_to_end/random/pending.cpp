#include "tests/end_to_end/random/pending.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "tests/end_to_end/random/failure.hpp"

namespace tutti::tester {
namespace {

enum class Way : uint8_t { kOne, kAll, kAny, kSome, kStatus };
constexpr std::array kWayNames = {"", "all", "any", "some", " after get_status"};

// Each test restarts the watchdog.
constexpr std::chrono::seconds kPatience{30};

}  // namespace

Pending::Completions Pending::call_routine(std::vector<MPI_Request>& requests,
                                           const std::string& which) {
  const auto way = static_cast<Way>(random_.below(kWayNames.size()));
  const bool waits = random_.one_in(3);
  now_at((waits ? "wait" : "test") + (kWayNames[static_cast<size_t>(way)] + (" for " + which)));

  const auto count = static_cast<int>(requests.size());
  MPI_Request* const list = requests.data();
  std::vector<MPI_Status> statuses(count);
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  int done = 1;
  switch (way) {
    case Way::kStatus:
      MPI_Request_get_status(*list, &done, MPI_STATUS_IGNORE);
      if (done == 0) break;
      MPI_Test(list, &done, statuses.data());
      if (done == 0) fail("a complete request became incomplete");
      break;
    case Way::kOne:
      waits ? MPI_Wait(list, statuses.data()) : MPI_Test(list, &done, statuses.data());
      break;
    case Way::kAll:
      waits ? MPI_Waitall(count, list, statuses.data())
            : MPI_Testall(count, list, &done, statuses.data());
      done = done != 0 ? count : 0;
      break;
    case Way::kAny:
      waits ? MPI_Waitany(count, list, indices.data(), statuses.data())
            : MPI_Testany(count, list, indices.data(), &done, statuses.data());
      if (done != 0 && indices[0] == MPI_UNDEFINED) fail("it saw no active request");
      break;
    case Way::kSome:
      (waits ? MPI_Waitsome : MPI_Testsome)(count, list, &done, indices.data(), statuses.data());
      if (done == MPI_UNDEFINED || (waits && done == 0)) fail("it saw no active request");
      break;
  }
  Completions completions;
  for (int turn = 0; turn < done; ++turn) completions.emplace_back(indices[turn], statuses[turn]);
  return completions;
}

void Pending::complete_some() {
  if (entries_.empty()) return;
  std::vector<int> chosen = random_.permutation(static_cast<int>(entries_.size()));
  chosen.resize(1 + random_.below(chosen.size()));
  std::vector<MPI_Request> requests;
  std::string which;
  for (const int index : chosen) {
    requests.push_back(entries_[index].request);
    which += '[' + entries_[index].description.substr(0, 100) + "] ";
  }
  if (random_.one_in(3)) requests.push_back(MPI_REQUEST_NULL);

  const Completions completions = call_routine(requests, which);
  if (completions.empty()) sched_yield();
  for (size_t place = 0; place < chosen.size(); ++place) {
    Entry& entry = entries_[chosen[place]];
    const auto found = std::ranges::find(completions, place, &Completions::value_type::first);
    const bool is_freed = found != completions.end() && !entry.is_persistent;
    if (requests[place] != (is_freed ? MPI_REQUEST_NULL : entry.request)) {
      fail("it left the wrong handle for " + entry.description);
    }
    if (found == completions.end()) continue;
    entry.on_completion(found->second);
    entry.request = MPI_REQUEST_NULL;
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.request == MPI_REQUEST_NULL; });
}

void Pending::complete(MPI_Request request) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (std::ranges::count(entries_, request, &Entry::request) > 0) {
    complete_some();
    if (std::chrono::steady_clock::now() > deadline) fail("hangs");
  }
}

void Pending::complete_all() {
  while (!entries_.empty()) complete(entries_.back().request);
}

}  // namespace tutti::tester
