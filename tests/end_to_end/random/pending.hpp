// A rank's active requests, which it completes in its own random order with every Wait and Test
// routine. That cannot deadlock, since all ranks start theirs in one order.
#pragma once

#include <mpi.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/end_to_end/random/random.hpp"

namespace tutti::tester {

class Pending {
 public:
  struct Entry {
    MPI_Request request;
    bool is_persistent;
    std::string description;
    std::function<void(const MPI_Status&)> on_completion;
  };

  explicit Pending(uint64_t seed) : random_(seed) {}

  size_t size() const { return entries_.size(); }
  void add(Entry entry) { entries_.push_back(std::move(entry)); }

  // Calls one routine once, on some of the requests.
  void complete_some();
  void complete(MPI_Request request);
  void complete_all();

 private:
  // By index in the requests that a routine was given.
  using Completions = std::vector<std::pair<int, MPI_Status>>;

  Completions call_routine(std::vector<MPI_Request>& requests, const std::string& which);

  Random random_;
  std::vector<Entry> entries_;
};

}  // namespace tutti::tester
