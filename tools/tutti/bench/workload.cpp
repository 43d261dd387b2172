#include "tools/tutti/bench/workload.hpp"

#include <algorithm>

namespace tutti::bench {

Workload::Workload(const Plan& plan, const Point& point, uint32_t rank, uint32_t ranks)
    : plan_(plan),
      routine_(point.routine),
      ranks_(ranks),
      buffers_(point, rank, ranks),
      rank_(static_cast<int>(rank)),
      owns_type_(point.strided),
      count_(static_cast<int>(point.bytes)) {
  const int doubles = static_cast<int>(point.bytes / sizeof(double));
  if (is_reduction(routine_.kind)) {
    type_ = MPI_DOUBLE;
    count_ = doubles;
  } else if (point.strided) {
    MPI_Datatype vector = MPI_DATATYPE_NULL;
    PMPI_Type_vector(doubles, 1, 2, MPI_DOUBLE, &vector);
    PMPI_Type_create_resized(vector, 0, static_cast<MPI_Aint>(point.extent()), &type_);
    MPI_Type_commit(&type_);
    MPI_Type_free(&vector);
    count_ = 1;
  }
  if (routine_.form == Form::kPlain) return;
  counts_.assign(ranks, count_);
  types_.assign(ranks, type_);
  const int step = routine_.form == Form::kW ? static_cast<int>(point.extent()) : count_;
  for (uint32_t block = 0; block < ranks; ++block) {
    displacements_.push_back(static_cast<int>(block) * step);
  }
}

Workload::~Workload() {
  if (owns_type_) MPI_Type_free(&type_);
}

Batch Workload::run(Side side, uint64_t calls) {
  Batch batch;
  buffers_.renew();
  if (!plan_.apart) {
    batch.seconds = time_between_barriers(side, [&] { repeat(side, calls); });
  } else {
    const double start = PMPI_Wtime();
    for (uint64_t done = 0; done < calls; ++done) {
      if (plan_.touch) buffers_.renew();
      batch.seconds += time_between_barriers(side, [&] { repeat(side, 1); });
      if (plan_.touch) batch.correct &= is_right(1);
    }
    batch.seconds_between = PMPI_Wtime() - start - batch.seconds;
  }
  if (!plan_.touch) batch.correct = is_right(calls);
  return batch;
}

bool Workload::is_right(uint64_t last_calls) const {
  for (uint32_t back = 1; back <= std::min<uint64_t>(last_calls, ranks_); ++back) {
    const uint32_t root = (next_root_ + ranks_ - back) % ranks_;
    if (buffers_.receives(root)) return buffers_.holds_result(root);
  }
  return true;
}

void Workload::repeat(Side side, uint64_t calls) {
  for (uint64_t done = 0; done < calls; ++done) {
    if (!taker_ || !taker_(buffers_.send(), buffers_.receive(), next_root_)) {
      call(side, static_cast<int>(next_root_));
    }
    if (++next_root_ == ranks_) next_root_ = 0;
  }
}

// MPI's default error handler ends the job, so no status needs a look.
void Workload::call(Side side, int root) {
#define CALL(name, ...) \
  (side == Side::kTutti ? MPI_##name : PMPI_##name)(__VA_ARGS__, MPI_COMM_WORLD), void()
  using enum CollectiveKind;
  void* const from = buffers_.send();
  void* const to = buffers_.receive();
  const int* const counts = counts_.data();
  const int* const at = displacements_.data();
  const bool plain = routine_.form == Form::kPlain;
  switch (routine_.kind) {
    case kBarrier: return barrier(side);
    case kBroadcast: return CALL(Bcast, root == rank_ ? from : to, count_, type_, root);
    case kReduce: return CALL(Reduce, from, to, count_, type_, MPI_SUM, root);
    case kAllreduce: return CALL(Allreduce, from, to, count_, type_, MPI_SUM);
    case kScan: return CALL(Scan, from, to, count_, type_, MPI_SUM);
    case kExscan: return CALL(Exscan, from, to, count_, type_, MPI_SUM);
    case kReduceScatter:
      if (plain) return CALL(Reduce_scatter_block, from, to, count_, type_, MPI_SUM);
      return CALL(Reduce_scatter, from, to, counts, type_, MPI_SUM);
    case kAllgather:
      if (plain) return CALL(Allgather, from, count_, type_, to, count_, type_);
      return CALL(Allgatherv, from, count_, type_, to, counts, at, type_);
    case kGather:
      if (plain) return CALL(Gather, from, count_, type_, to, count_, type_, root);
      return CALL(Gatherv, from, count_, type_, to, counts, at, type_, root);
    case kScatter:
      if (plain) return CALL(Scatter, from, count_, type_, to, count_, type_, root);
      return CALL(Scatterv, from, counts, at, type_, to, count_, type_, root);
    case kAlltoall:
      if (plain) return CALL(Alltoall, from, count_, type_, to, count_, type_);
      if (routine_.form == Form::kV) {
        return CALL(Alltoallv, from, counts, at, type_, to, counts, at, type_);
      }
      return CALL(Alltoallw, from, counts, at, types_.data(), to, counts, at, types_.data());
  }
#undef CALL
}

}  // namespace tutti::bench
