#include "tests/end_to_end/scenarios/exchange_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>

namespace tutti::test {
namespace {

using enum Exchange;

// A buffer's arguments. The defaults cannot be used without a crash or an error.
struct Side {
  Side() = default;
  explicit Side(TypedBlocks& blocks)
      : start(blocks.start()),
        count(blocks.counts()[0]),
        datatype(blocks.datatypes()[0]),
        counts(blocks.counts()),
        displacements(blocks.displacements()),
        datatypes(blocks.datatypes()) {}

  static constexpr uintptr_t kUnmapped = 64;
  void* start = std::bit_cast<void*>(kUnmapped);
  int count = -1;
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  const int* counts = std::bit_cast<const int*>(kUnmapped);
  const int* displacements = std::bit_cast<const int*>(kUnmapped);
  const MPI_Datatype* datatypes = std::bit_cast<const MPI_Datatype*>(kUnmapped);
};

int call(Exchange routine, const Side& out, const Side& in, int root, MPI_Comm comm) {
  switch (routine) {
    case kAlltoall:
      return MPI_Alltoall(out.start, out.count, out.datatype, in.start, in.count, in.datatype,
                          comm);
    case kAlltoallv:
      return MPI_Alltoallv(out.start, out.counts, out.displacements, out.datatype, in.start,
                           in.counts, in.displacements, in.datatype, comm);
    case kAlltoallw:
      return MPI_Alltoallw(out.start, out.counts, out.displacements, out.datatypes, in.start,
                           in.counts, in.displacements, in.datatypes, comm);
    case kAllgather:
      return MPI_Allgather(out.start, out.count, out.datatype, in.start, in.count, in.datatype,
                           comm);
    case kAllgatherv:
      return MPI_Allgatherv(out.start, out.count, out.datatype, in.start, in.counts,
                            in.displacements, in.datatype, comm);
    case kGather:
      return MPI_Gather(out.start, out.count, out.datatype, in.start, in.count, in.datatype, root,
                        comm);
    case kGatherv:
      return MPI_Gatherv(out.start, out.count, out.datatype, in.start, in.counts, in.displacements,
                         in.datatype, root, comm);
    case kScatter:
      return MPI_Scatter(out.start, out.count, out.datatype, in.start, in.count, in.datatype, root,
                         comm);
    case kScatterv:
      return MPI_Scatterv(out.start, out.counts, out.displacements, out.datatype, in.start,
                          in.count, in.datatype, root, comm);
  }
  return MPI_ERR_OTHER;
}

// Who sends what to whom.
class Traffic {
 public:
  Traffic(const ExchangeCase& exchange, MPI_Comm comm) : case_(exchange), ranks_(size_of(comm)) {}

  bool is_alltoall() const { return case_.routine <= kAlltoallw; }
  bool is_allgather() const { return case_.routine == kAllgather || case_.routine == kAllgatherv; }
  bool is_gather() const { return case_.routine == kGather || case_.routine == kGatherv; }
  bool is_scatter() const { return case_.routine >= kScatter; }
  Placing placing() const {
    const Exchange routine = case_.routine;
    if (routine == kAlltoallw) return Placing::kMixed;
    const bool is_v = routine == kAlltoallv || routine == kAllgatherv || routine == kGatherv ||
                      routine == kScatterv;
    return is_v ? Placing::kScattered : Placing::kEndToEnd;
  }

  // The blocks of a rank's two buffers.
  std::vector<Bytes> sent_by(int rank) const {
    if (is_gather() || is_allgather()) return {block(rank, case_.root)};
    if (is_scatter() && rank != case_.root) return {};
    return for_each_rank([&](int to) { return block(rank, to); });
  }
  std::vector<Bytes> received_by(int rank) const {
    if (is_scatter()) return {block(case_.root, rank)};
    if (is_gather() && rank != case_.root) return {};
    return for_each_rank([&](int from) { return block(from, is_allgather() ? case_.root : rank); });
  }

 private:
  Bytes block(int from, int to) const {
    int bytes = case_.bytes;
    if (case_.skew && placing() != Placing::kEndToEnd) {
      bytes = case_.skew(from, to);
      // A block that is replaced keeps its size.
      if (is_alltoall() && case_.in_place) bytes = std::max(bytes, case_.skew(to, from));
    }
    return random_bytes(bytes, ((case_.seed * ranks_ + from) * ranks_ + to) << 24U ^ bytes);
  }

  std::vector<Bytes> for_each_rank(const std::function<Bytes(int)>& make) const {
    std::vector<Bytes> blocks(ranks_);
    for (int rank = 0; rank < ranks_; ++rank) blocks[rank] = make(rank);
    return blocks;
  }

  const ExchangeCase& case_;
  int ranks_;
};

std::vector<int> sizes_of(const std::vector<Bytes>& blocks) {
  std::vector<int> sizes(blocks.size());
  std::ranges::transform(blocks, sizes.begin(), &Bytes::size);
  return sizes;
}

}  // namespace

void check_exchange(MPI_Comm comm, const ExchangeCase& exchange) {
  const Traffic traffic(exchange, comm);
  const int rank = rank_in(comm);
  const bool in_place = exchange.in_place && (!has_root(exchange.routine) || rank == exchange.root);
  const std::vector<Bytes> sent = traffic.sent_by(rank);
  const std::vector<Bytes> received = traffic.received_by(rank);

  Side out;
  Side in;
  std::optional<TypedBlocks> source;
  std::optional<TypedBlocks> destination;
  if (in_place && !traffic.is_scatter()) {
    out.start = MPI_IN_PLACE;
  } else if (!sent.empty()) {
    const bool single = traffic.is_gather() || traffic.is_allgather();
    out = Side(source.emplace(sizes_of(sent), single ? Placing::kEndToEnd : traffic.placing(),
                              exchange.sent, exchange.from_bottom));
    for (int block = 0; block < std::ssize(sent); ++block) source->fill(block, sent[block]);
  }
  if (in_place && traffic.is_scatter()) {
    in.start = MPI_IN_PLACE;
  } else if (!received.empty()) {
    in = Side(destination.emplace(sizes_of(received),
                                  traffic.is_scatter() ? Placing::kEndToEnd : traffic.placing(),
                                  exchange.received, exchange.from_bottom));
    for (int block = 0; block < std::ssize(received); ++block) {
      if (in_place && traffic.is_alltoall()) destination->fill(block, sent[block]);
      if (in_place && block == rank) destination->fill(block, received[block]);
      destination->await(block, received[block]);
    }
  }

  const int status = call(exchange.routine, out, in, exchange.root, comm);
  const std::string name = fmt::format(
      "exchange {} on {} ranks: {} bytes, skewed {}, root {}, in place {}, elements {} to {}, from "
      "bottom {}, seed {}",
      static_cast<int>(exchange.routine), size_of(comm), exchange.bytes, exchange.skew != nullptr,
      exchange.root, exchange.in_place, static_cast<int>(exchange.sent),
      static_cast<int>(exchange.received), exchange.from_bottom, exchange.seed);
  expect(status == MPI_SUCCESS && (!source || source->is_as_expected()),
         "success and an intact input: " + name);
  expect(!destination || destination->is_as_expected(), "the result of " + name);
}

}  // namespace tutti::test
