#include "tests/end_to_end/random/sequence.hpp"

#include <unistd.h>
#include <utility>

#include "tests/end_to_end/random/failure.hpp"

namespace tutti::tester {
namespace {

constexpr int kWorldSlot = 1;
constexpr size_t kMostPending = 12;
constexpr int kTags = 32000;

// MPICH 4.0's own persistent gathers and scatters fail, and so does its MPI_Testall on any.
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 50000000
constexpr bool kHostsPlansFail = true;
#else
constexpr bool kHostsPlansFail = false;
#endif

int world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

Routine any_routine(Random& random) {
  return static_cast<Routine>(random.below(kRoutines));
}

}  // namespace

Sequence::Sequence(uint64_t seed, Limits limits)
    : seed_(seed), limits_(limits), own_(mix(~seed, world_rank())), pending_(own_.bits()) {
  slots_[0].communicator = {MPI_COMM_SELF, "self"};
  slots_[kWorldSlot].communicator = {MPI_COMM_WORLD, "world"};
}

void Sequence::take_step(int step) {
  label_ = "step " + std::to_string(step);
  if (own_.one_in(12)) usleep(own_.below(2000));
  if (own_.one_in(3)) pending_.complete_some();
  while (pending_.size() > kMostPending) pending_.complete_some();

  Random everyone(mix(seed_, step));
  const int action = everyone.below(20);
  Slot& slot = slots_[everyone.one_in(3) ? kWorldSlot : everyone.below(slots_.size())];
  Slot& other = slots_[kWorldSlot + 1 + everyone.below(slots_.size() - kWorldSlot - 1)];
  Random members(mix(everyone.bits(), slot.communicator.first_world_rank));
  if (action < 2) {
    Communicator child;
    if (slot.communicator) child = random_child(slot.communicator, members.bits(), label_);
    free(other, everyone.one_in(4));
    other.communicator = child;
  } else if (!slot.communicator) {
    return;
  } else if (action < 11) {
    run_calls(slot, members);
  } else if (action < (limits_.all_on_host && kHostsPlansFail ? 18 : 16)) {
    start_call(slot, members);
  } else if (action < 18) {
    start_plans(slot, members);
  } else {
    send_round(slot.communicator, step % kTags, members);
  }
}

std::shared_ptr<Call> Sequence::make_call(const Slot& slot, Routine routine, Mode mode,
                                          uint64_t seed, size_t most_bytes) const {
  now_at(label_ + ", making a call's types");
  return std::make_shared<Call>(label_, routine, mode, slot.communicator, seed,
                                Limits{most_bytes, limits_.all_on_host});
}

void Sequence::run_calls(const Slot& slot, Random& random) {
  // In a burst of short calls, a member that need not wait gets far ahead.
  const bool is_burst = random.one_in(16);
  const Routine routine = any_routine(random);
  for (int left = is_burst ? 2 + random.below(40) : 1; left > 0; --left) {
    const size_t most_bytes = is_burst ? 256 : limits_.most_bytes;
    const auto call = make_call(slot, routine, Mode::kBlocking, random.bits(), most_bytes);
    call->prepare();
    call->invoke();
    call->check();
  }
}

void Sequence::start_call(Slot& slot, Random& random) {
  const Routine routine = any_routine(random);
  const auto call = make_call(slot, routine, Mode::kNonblocking, random.bits(), limits_.most_bytes);
  slot.had_requests_on_host |= call->may_run_on_host();
  call->prepare();
  pending_.add({call->invoke(), false, call->description(), [call](auto&) { call->check(); }});
}

void Sequence::start_plans(Slot& slot, Random& random) {
  std::vector<int> chosen = random.permutation(static_cast<int>(slot.plans.size()));
  chosen.resize(1 + random.below(chosen.size()));
  for (const int index : chosen) {
    Plan& plan = slot.plans[index];
    if (random.one_in(3)) drop(plan);
    if (!plan.call) {
      const Routine routine = any_routine(random);
      plan.call = make_call(slot, routine, Mode::kPersistent, random.bits(), limits_.most_bytes);
      plan.request = plan.call->invoke();
    }
    pending_.complete(plan.request);
  }

  // Members need not start them in one order.
  std::swap(chosen[0], chosen[own_.below(chosen.size())]);
  std::vector<MPI_Request> requests;
  for (const int index : chosen) {
    slot.plans[index].call->prepare();
    requests.push_back(slot.plans[index].request);
  }
  if (own_.one_in(2)) {
    MPI_Startall(static_cast<int>(requests.size()), requests.data());
  } else {
    for (MPI_Request& request : requests) MPI_Start(&request);
  }
  for (size_t place = 0; place < chosen.size(); ++place) {
    Plan& plan = slot.plans[chosen[place]];
    plan.request = requests[place];
    const auto check = [call = plan.call](auto&) { call->check(); };
    pending_.add({plan.request, true, plan.call->description(), check});
  }
}

void Sequence::drop(Plan& plan) {
  if (!plan.call) return;
  pending_.complete(plan.request);
  now_at(label_ + ", freeing the request of " + plan.call->description());
  MPI_Request_free(&plan.request);
  plan.call.reset();
}

// A long or synchronous send needs its receiver to keep the host MPI moving, wherever it waits.
void Sequence::send_round(const Communicator& communicator, int tag, Random& random) {
  const std::string description = label_ + ", a message on " + communicator.origin;
  now_at(description);
  const int words = random.among({1, 100, 30'000});
  const int shift = random.below(communicator.size);
  const int to = (communicator.rank + shift) % communicator.size;
  const int from = (communicator.rank + communicator.size - shift) % communicator.size;
  const uint64_t seed = random.bits();

  const auto received = std::make_shared<std::vector<uint64_t>>(words);
  MPI_Request request{};
  MPI_Irecv(received->data(), words, MPI_UINT64_T, from, tag, communicator.handle, &request);
  pending_.add({request, false, description, [=](const MPI_Status& status) {
                  now_at(description);
                  if (status.MPI_SOURCE != from || status.MPI_TAG != tag) fail("a wrong status");
                  if (*received != std::vector(words, mix(seed, from))) fail("wrong data");
                }});

  const auto sent = std::make_shared<std::vector<uint64_t>>(words, mix(seed, communicator.rank));
  if (own_.one_in(2)) {
    MPI_Ssend(sent->data(), words, MPI_UINT64_T, to, tag, communicator.handle);
  } else {
    MPI_Issend(sent->data(), words, MPI_UINT64_T, to, tag, communicator.handle, &request);
    pending_.add({request, false, description, [sent](auto&) {}});
  }
}

void Sequence::free(Slot& slot, bool disconnects) {
  if (!slot.communicator) return;
  for (Plan& plan : slot.plans) drop(plan);
  // MPI_Comm_free lets requests finish later, but Open MPI's own collectives then crash.
  if (std::exchange(slot.had_requests_on_host, false) || disconnects) pending_.complete_all();
  now_at(label_ + ", freeing " + slot.communicator.origin);
  (disconnects ? MPI_Comm_disconnect : MPI_Comm_free)(&slot.communicator.handle);
  slot.communicator = {};
}

void Sequence::finish() {
  label_ = "the end";
  pending_.complete_all();
  for (Slot& slot : slots_) {
    for (Plan& plan : slot.plans) drop(plan);
  }
  for (size_t index = kWorldSlot + 1; index < slots_.size(); index += 2) free(slots_[index], false);
}

}  // namespace tutti::tester
