// Times libfabric's own collectives over TCP as `tutti bench` times MPI's, with its options and its
// output. MPI only starts the ranks and paces the batches. scripts/benchmark-fabric runs it.
#include <mpi.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_collective.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/tutti/bench/timing.hpp"

namespace tutti::bench {
namespace {

using enum CollectiveKind;

void check(ssize_t result) {
  if (result < 0) throw std::runtime_error(fi_strerror(static_cast<int>(-result)));
}

// All ranks, for as long as the process lasts.
struct Group {
  Group();
  void join();
  void wait() const;

  int rank = 0;
  int ranks = 0;
  // As Open MPI is told to.
  bool yields = false;
  fid_av* table = nullptr;
  fid_cq* completions = nullptr;
  fid_eq* events = nullptr;
  fid_ep* endpoint = nullptr;
  fi_addr_t address = 0;
};

Group::Group() {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const char* const yielding = std::getenv("OMPI_MCA_mpi_yield_when_idle");
  yields = yielding != nullptr && std::string(yielding) == "1";

  fi_info* const hints = fi_allocinfo();
  hints->caps = FI_MSG | FI_COLLECTIVE;
  hints->mode = FI_CONTEXT;
  hints->addr_format = FI_SOCKADDR_IN;
  hints->ep_attr->type = FI_EP_RDM;
  hints->domain_attr->threading = FI_THREAD_DOMAIN;
  hints->domain_attr->data_progress = hints->domain_attr->control_progress = FI_PROGRESS_MANUAL;
  hints->fabric_attr->prov_name = strdup("tcp;ofi_rxm");
  fi_info* info = nullptr;
  check(fi_getinfo(FI_VERSION(1, 9), nullptr, nullptr, 0, hints, &info));
  fid_fabric* fabric = nullptr;
  fid_domain* domain = nullptr;
  fi_av_attr table_attributes = {};
  table_attributes.type = FI_AV_TABLE;
  fi_cq_attr completion_attributes = {};
  completion_attributes.format = FI_CQ_FORMAT_CONTEXT;
  fi_eq_attr event_attributes = {};
  check(fi_fabric(info->fabric_attr, &fabric, nullptr));
  check(fi_domain(fabric, info, &domain, nullptr));
  check(fi_av_open(domain, &table_attributes, &table, nullptr));
  check(fi_cq_open(domain, &completion_attributes, &completions, nullptr));
  check(fi_eq_open(fabric, &event_attributes, &events, nullptr));
  check(fi_endpoint(domain, info, &endpoint, nullptr));
  check(fi_ep_bind(endpoint, &table->fid, 0));
  check(fi_ep_bind(endpoint, &completions->fid, FI_TRANSMIT | FI_RECV));
  check(fi_ep_bind(endpoint, &events->fid, 0));
  check(fi_enable(endpoint));
  join();
}

void Group::join() {
  using Name = std::array<char, 64>;
  Name name = {};
  size_t bytes = name.size();
  check(fi_getname(&endpoint->fid, name.data(), &bytes));
  std::vector<Name> names(ranks);
  MPI_Allgather(&name, sizeof name, MPI_BYTE, names.data(), sizeof name, MPI_BYTE, MPI_COMM_WORLD);
  for (const Name& one : names) check(fi_av_insert(table, one.data(), 1, nullptr, 0, nullptr));

  fi_av_set_attr attributes = {};
  attributes.count = ranks;
  attributes.end_addr = ranks - 1;
  attributes.stride = 1;
  fid_av_set* set = nullptr;
  fid_mc* group = nullptr;
  check(fi_av_set(table, &attributes, &set, nullptr));
  check(fi_av_set_addr(set, &address));
  check(fi_join_collective(endpoint, address, set, 0, &group, nullptr));
  for (uint32_t event = 0; event != FI_JOIN_COMPLETE; sched_yield()) {
    fi_eq_entry entry = {};
    fi_cq_entry completion = {};
    fi_cq_read(completions, &completion, 1);
    const ssize_t result = fi_eq_read(events, &event, &entry, sizeof entry, 0);
    if (result != -FI_EAGAIN) check(result);
  }
  address = fi_mc_addr(group);
}

void Group::wait() const {
  fi_cq_entry completion = {};
  ssize_t result = 0;
  while ((result = fi_cq_read(completions, &completion, 1)) == -FI_EAGAIN) {
    if (yields) sched_yield();
  }
  check(result);
}

// Each rank gives its number plus one.
class Calls {
 public:
  Calls(const Group& group, const Point& point)
      : group_(group),
        kind_(point.routine.kind),
        given_(point.bytes / sizeof(double), group.rank + 1),
        result_(given_.size() * (kind_ == kAllgather ? group.ranks : 1)) {
    // Its broadcast rounds the count up to a multiple of the ranks.
    given_.reserve(given_.size() + group.ranks);
    result_.reserve(result_.size() + group.ranks);
  }

  Batch run(uint64_t calls) {
    std::ranges::fill(result_, 0);
    call(kBarrier);
    const double start = MPI_Wtime();
    for (uint64_t index = 0; index < calls; ++index) call(kind_);
    const double seconds = MPI_Wtime() - start;
    call(kBarrier);
    return {.seconds = seconds, .correct = is_right()};
  }

 private:
  void call(CollectiveKind kind) {
    const size_t count = given_.size();
    if (kind == kBarrier) check(fi_barrier(group_.endpoint, group_.address, &context_));
    if (kind == kBroadcast) {
      root_ = (root_ + 1) % group_.ranks;
      double* const buffer = root_ == group_.rank ? given_.data() : result_.data();
      check(fi_broadcast(group_.endpoint, buffer, count, nullptr, group_.address, root_, FI_DOUBLE,
                         0, &context_));
    }
    if (kind == kAllreduce) {
      check(fi_allreduce(group_.endpoint, given_.data(), count, nullptr, result_.data(), nullptr,
                         group_.address, FI_DOUBLE, FI_SUM, 0, &context_));
    }
    if (kind == kAllgather) {
      check(fi_allgather(group_.endpoint, given_.data(), count, nullptr, result_.data(), nullptr,
                         group_.address, FI_DOUBLE, 0, &context_));
    }
    group_.wait();
  }

  bool is_right() const {
    if (kind_ == kBroadcast && root_ == group_.rank) return true;
    for (size_t index = 0; index < result_.size(); ++index) {
      size_t expected = index / given_.size() + 1;
      if (kind_ == kBroadcast) expected = root_ + 1;
      if (kind_ == kAllreduce) expected = group_.ranks * (group_.ranks + 1) / 2;
      if (result_[index] != static_cast<double>(expected)) return false;
    }
    return true;
  }

  const Group& group_;
  CollectiveKind kind_;
  std::vector<double> given_;
  std::vector<double> result_;
  int root_ = 0;
  fi_context context_ = {};
};

void run(const std::vector<std::string>& words) {
  const Plan plan = parse_plan(words);
  const Group group;
  Results results = {.host_mpi = "libfabric",
                     .ranks = static_cast<uint32_t>(group.ranks),
                     .pinned = !group.yields};
  for (const Point& point : plan.points()) {
    const CollectiveKind kind = point.routine.kind;
    const bool exists =
        kind == kBarrier || kind == kBroadcast || kind == kAllreduce || kind == kAllgather;
    if (!exists || point.routine.form != Form::kPlain || point.bytes % sizeof(double) != 0)
      continue;
    Calls calls(group, point);
    const RunBatch batch = [&](Side /*side*/, uint64_t count) { return calls.run(count); };
    const std::array sides = {Side::kHost};
    results.rows.push_back({point, compare(sides, plan.seconds, results.pinned, batch)});
  }
  if (group.rank == 0) (plan.json ? print_json : print_table)(plan, results);
}

}  // namespace
}  // namespace tutti::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    tutti::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "libfabric_timing: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return MPI_Finalize();
}
