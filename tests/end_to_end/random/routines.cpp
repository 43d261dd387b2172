#include "tests/end_to_end/random/routines.hpp"

#include <array>
#include <type_traits>

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define PERSISTENT(Name) MPI_##Name##_init
#else
#include <mpi-ext.h>
#define PERSISTENT(Name) MPIX_##Name##_init
#endif

#if MPI_VERSION >= 4
#define LARGE(routine) routine##_c
#else
#define LARGE(routine) nullptr
#endif

namespace tutti::tester {
namespace {

using enum Who;

constexpr std::array<Traits, kRoutines> kTraits = {{
    {.name = "barrier"},
    {.name = "bcast", .senders = kRoot},
    {.name = "reduce", .receivers = kRoot, .reduces = true},
    {.name = "allreduce", .reduces = true},
    {.name = "scan", .reduces = true},
    {.name = "exscan", .reduces = true},
    {.name = "reduce_scatter_block", .sends_blocks = true, .reduces = true},
    {.name = "reduce_scatter", .sends_blocks = true, .counts_vary = true, .reduces = true},
    {.name = "gather", .receivers = kRoot, .receives_blocks = true},
    {.name = "gatherv", .receivers = kRoot, .receives_blocks = true, .counts_vary = true},
    {.name = "scatter", .senders = kRoot, .sends_blocks = true},
    {.name = "scatterv", .senders = kRoot, .sends_blocks = true, .counts_vary = true},
    {.name = "allgather", .receives_blocks = true},
    {.name = "allgatherv", .receives_blocks = true, .counts_vary = true},
    {.name = "alltoall", .sends_blocks = true, .receives_blocks = true},
    {.name = "alltoallv", .sends_blocks = true, .receives_blocks = true, .counts_vary = true},
    {.name = "alltoallw", .sends_blocks = true, .receives_blocks = true, .counts_vary = true},
}};

template <typename Blocking, typename Nonblocking, typename Persistent>
MPI_Request spell(const Invocation& how, Blocking blocking, Nonblocking nonblocking,
                  Persistent persistent, auto... arguments) {
  MPI_Request request = MPI_REQUEST_NULL;
  if constexpr (!std::is_null_pointer_v<Blocking>) {
    MPI_Comm group = how.communicator;
    if (how.mode == Mode::kBlocking) blocking(arguments..., group);
    if (how.mode == Mode::kNonblocking) nonblocking(arguments..., group, &request);
    if (how.mode == Mode::kPersistent) persistent(arguments..., group, MPI_INFO_NULL, &request);
  }
  return request;
}

}  // namespace

const Traits& traits_of(Routine routine) {
  return kTraits[static_cast<size_t>(routine)];
}

std::string name_of(Routine routine, Mode mode, bool large_counts) {
  return std::string(mode == Mode::kNonblocking ? "i" : "") + traits_of(routine).name +
         (mode == Mode::kPersistent ? "_init" : "") + (large_counts ? "_c" : "");
}

#define CASE(Enumerator, Name, name, ...)                                                \
  case Routine::Enumerator:                                                              \
    if constexpr (std::is_same_v<decltype(out.count), int>) {                            \
      return spell(how, MPI_##Name, MPI_I##name, PERSISTENT(Name), __VA_ARGS__);         \
    } else {                                                                             \
      return spell(how, LARGE(MPI_##Name), LARGE(MPI_I##name), LARGE(MPI_##Name##_init), \
                   __VA_ARGS__);                                                         \
    }
#define SINGLE(side) (side).start, (side).count, (side).type
#define LISTED(side, types) (side).start, (side).counts.data(), (side).displacements.data(), types
#define FOLDED(counts) out.start, in.start, counts, out.type, how.operation

template <typename Arguments>
MPI_Request invoke(const Invocation& how, const Arguments& out, const Arguments& in) {
  switch (how.routine) {
    CASE(kBcast, Bcast, bcast, SINGLE(in), how.root)
    CASE(kReduce, Reduce, reduce, FOLDED(out.count), how.root)
    CASE(kAllreduce, Allreduce, allreduce, FOLDED(out.count))
    CASE(kScan, Scan, scan, FOLDED(out.count))
    CASE(kExscan, Exscan, exscan, FOLDED(out.count))
    CASE(kReduceScatterBlock, Reduce_scatter_block, reduce_scatter_block, FOLDED(out.count))
    CASE(kReduceScatter, Reduce_scatter, reduce_scatter, FOLDED(out.counts.data()))
    CASE(kGather, Gather, gather, SINGLE(out), SINGLE(in), how.root)
    CASE(kGatherv, Gatherv, gatherv, SINGLE(out), LISTED(in, in.type), how.root)
    CASE(kScatter, Scatter, scatter, SINGLE(out), SINGLE(in), how.root)
    CASE(kScatterv, Scatterv, scatterv, LISTED(out, out.type), SINGLE(in), how.root)
    CASE(kAllgather, Allgather, allgather, SINGLE(out), SINGLE(in))
    CASE(kAllgatherv, Allgatherv, allgatherv, SINGLE(out), LISTED(in, in.type))
    CASE(kAlltoall, Alltoall, alltoall, SINGLE(out), SINGLE(in))
    CASE(kAlltoallv, Alltoallv, alltoallv, LISTED(out, out.type), LISTED(in, in.type))
    CASE(kAlltoallw, Alltoallw, alltoallw, LISTED(out, out.types.data()),
         LISTED(in, in.types.data()))
    case Routine::kBarrier: break;
  }
  return spell(how, MPI_Barrier, MPI_Ibarrier, PERSISTENT(Barrier));
}

using Small = BufferArguments<int, int>;
using Large = BufferArguments<MPI_Count, MPI_Aint>;
template MPI_Request invoke(const Invocation& how, const Small& out, const Small& in);
template MPI_Request invoke(const Invocation& how, const Large& out, const Large& in);

}  // namespace tutti::tester
