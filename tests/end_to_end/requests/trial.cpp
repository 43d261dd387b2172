#include "tests/end_to_end/requests/trial.hpp"

#include <algorithm>
#include <string>

namespace tutti::test {
namespace {

using enum Routine;

constexpr int64_t kUntouched = -1;
constexpr int kSignalTag = 77;

}  // namespace

Trial::Trial(Routine routine, MPI_Comm comm, int count, int seed)
    : routine_(routine),
      comm_(comm),
      count_(count),
      seed_(seed),
      rank_(rank_in(comm)),
      members_(size_of(comm)),
      root_(seed % members_),
      sent_(static_cast<size_t>(members_ * count) + 1),
      received_(sent_.size()),
      datatypes_(members_, MPI_INT64_T) {
  for (int member = 0; member < members_; ++member) {
    send_counts_.push_back(block_count(rank_, member));
    receive_counts_.push_back(block_count(member, rank_));
    starts_.push_back(member * count * (routine == kAlltoallw ? 8 : 1));
  }
  refill();
}

void Trial::refill() {
  ++seed_;
  for (int index = 0; index < members_ * count_; ++index) sent_[index] = input(rank_, index);
  std::ranges::fill(received_, kUntouched);
  if (routine_ == kBcast && rank_ == root_) std::copy_n(sent_.begin(), count_, received_.begin());
}

int64_t Trial::input(int member, int index) const {
  return (int64_t{seed_} * 1009 + member + 1) * (int64_t{index} * 7 + 1000003 + member);
}

int64_t Trial::sum(int members, int index) const {
  int64_t total = 0;
  for (int member = 0; member < members; ++member) total += input(member, index);
  return total;
}

int Trial::block_count(int from, int to) const {
  const auto shortened = [&](int choice) { return count_ / (1 + choice % 3); };
  switch (routine_) {
    case kAllgatherv:
    case kGatherv: return shortened(from);
    case kScatterv:
    case kReduceScatter: return shortened(to);
    case kAlltoallv:
    case kAlltoallw: return shortened(from + 2 * to);
    default: return count_;
  }
}

#define CALL(Nonblocking, Name, ...)                        \
  if (persistent) {                                         \
    PERSISTENT(Name)(__VA_ARGS__, MPI_INFO_NULL, &request); \
  } else {                                                  \
    MPI_##Nonblocking(__VA_ARGS__, &request);               \
  }                                                         \
  break

MPI_Request Trial::call(bool persistent) {
  const void* from = sent_.data();
  void* to = received_.data();
  MPI_Datatype type = MPI_INT64_T;
  const int* sends = send_counts_.data();
  const int* receives = receive_counts_.data();
  const int* starts = starts_.data();
  const MPI_Datatype* types = datatypes_.data();
  const int n = count_;
  MPI_Request request = MPI_REQUEST_NULL;
  switch (routine_) {
    case kBarrier: CALL(Ibarrier, Barrier, comm_);
    case kBcast: CALL(Ibcast, Bcast, to, n, type, root_, comm_);
    case kReduce: CALL(Ireduce, Reduce, from, to, n, type, MPI_SUM, root_, comm_);
    case kAllreduce: CALL(Iallreduce, Allreduce, from, to, n, type, MPI_SUM, comm_);
    case kAllgather: CALL(Iallgather, Allgather, from, n, type, to, n, type, comm_);
    case kAllgatherv:
      CALL(Iallgatherv, Allgatherv, from, *sends, type, to, receives, starts, type, comm_);
    case kAlltoall: CALL(Ialltoall, Alltoall, from, n, type, to, n, type, comm_);
    case kAlltoallv:
      CALL(Ialltoallv, Alltoallv, from, sends, starts, type, to, receives, starts, type, comm_);
    case kAlltoallw:
      CALL(Ialltoallw, Alltoallw, from, sends, starts, types, to, receives, starts, types, comm_);
    case kGather: CALL(Igather, Gather, from, n, type, to, n, type, root_, comm_);
    case kGatherv:
      CALL(Igatherv, Gatherv, from, *sends, type, to, receives, starts, type, root_, comm_);
    case kScatter: CALL(Iscatter, Scatter, from, n, type, to, n, type, root_, comm_);
    case kScatterv:
      CALL(Iscatterv, Scatterv, from, sends, starts, type, to, *receives, type, root_, comm_);
    case kReduceScatter:
      CALL(Ireduce_scatter, Reduce_scatter, from, to, sends, type, MPI_SUM, comm_);
    case kReduceScatterBlock:
      CALL(Ireduce_scatter_block, Reduce_scatter_block, from, to, n, type, MPI_SUM, comm_);
    case kScan: CALL(Iscan, Scan, from, to, n, type, MPI_SUM, comm_);
    case kExscan: CALL(Iexscan, Exscan, from, to, n, type, MPI_SUM, comm_);
  }
  expect(request != MPI_REQUEST_NULL, "a request");
  return request;
}

std::vector<int64_t> Trial::expected() const {
  std::vector<int64_t> values(received_.size(), kUntouched);
  const auto take = [&](int member, int its_block, int own_block) {
    for (int index = 0; index < block_count(member, rank_); ++index) {
      values[own_block * count_ + index] = input(member, its_block * count_ + index);
    }
  };
  const auto take_from_all = [&](int their_block) {
    for (int member = 0; member < members_; ++member) take(member, their_block, member);
  };
  const auto add_up = [&](int members, int first) {
    for (int index = 0; index < block_count(0, rank_); ++index) {
      values[index] = sum(members, first + index);
    }
  };
  int own_start = 0;
  for (int member = 0; member < rank_; ++member) own_start += send_counts_[member];
  if (rank_ != root_ && (routine_ == kReduce || routine_ == kGather || routine_ == kGatherv)) {
    return values;
  }
  switch (routine_) {
    case kBarrier: break;
    case kBcast: take(root_, 0, 0); break;
    case kReduce:
    case kAllreduce: add_up(members_, 0); break;
    case kAllgather:
    case kAllgatherv:
    case kGather:
    case kGatherv: take_from_all(0); break;
    case kAlltoall:
    case kAlltoallv:
    case kAlltoallw: take_from_all(rank_); break;
    case kScatter:
    case kScatterv: take(root_, rank_, 0); break;
    case kReduceScatter:
    case kReduceScatterBlock: add_up(members_, own_start); break;
    case kScan: add_up(rank_ + 1, 0); break;
    case kExscan: add_up(rank_, 0); break;
  }
  return values;
}

void Trial::verify(Where where) const {
  if (routine_ == kExscan && rank_ == 0) return;
  expect(received_ == expected(),
         "the result of routine " + std::to_string(static_cast<int>(routine_)) + " with count " +
             std::to_string(count_),
         where);
}

void signal_rank(int rank) {
  MPI_Send(nullptr, 0, MPI_BYTE, rank, kSignalTag, MPI_COMM_WORLD);
}

void await_rank(int rank) {
  MPI_Recv(nullptr, 0, MPI_BYTE, rank, kSignalTag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void hold_others_during(const std::function<void()>& on_rank_0) {
  if (rank_in() != 0) return await_rank(0);
  on_rank_0();
  for (int rank = 1; rank < size_of(); ++rank) signal_rank(rank);
}

void wait_for(MPI_Request request) {
  expect(MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS, "a wait to succeed");
}

}  // namespace tutti::test
