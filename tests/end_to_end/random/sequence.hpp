// The random steps. Every rank takes the same ones, as far as it has their communicators.
#pragma once

#include <array>
#include <memory>

#include "tests/end_to_end/random/call.hpp"
#include "tests/end_to_end/random/pending.hpp"

namespace tutti::tester {

class Sequence {
 public:
  Sequence(uint64_t seed, Limits limits);

  void take_step(int step);
  // Completes and frees what is left, but for some communicators.
  void finish();

 private:
  struct Plan {
    std::shared_ptr<Call> call;
    MPI_Request request = MPI_REQUEST_NULL;
  };
  struct Slot {
    Communicator communicator;
    std::array<Plan, 3> plans;  // Persistent collectives.
    bool had_requests_on_host = false;
  };

  std::shared_ptr<Call> make_call(const Slot& slot, Routine routine, Mode mode, uint64_t seed,
                                  size_t most_bytes) const;
  void run_calls(const Slot& slot, Random& random);
  void start_call(Slot& slot, Random& random);
  void start_plans(Slot& slot, Random& random);
  void drop(Plan& plan);
  void send_round(const Communicator& communicator, int tag, Random& random);
  void free(Slot& slot, bool disconnects);

  uint64_t seed_;
  Limits limits_;
  std::array<Slot, 7> slots_;  // MPI_COMM_SELF, MPI_COMM_WORLD, and their descendants.
  Random own_;
  Pending pending_;
  std::string label_;
};

}  // namespace tutti::tester
