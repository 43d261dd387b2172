#include "runtime/mpi/communicators.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

using Attribute = std::shared_ptr<Communicator>;

// A callback may free further communicators, so these nest.
thread_local Communicators::Farewell* innermost_farewell = nullptr;

// MPI_UNDEFINED for a member of another job.
std::vector<int> world_ranks_of(MPI_Comm handle) {
  int size = 0;
  require_success(PMPI_Comm_size(handle, &size));
  std::vector<int> ranks(static_cast<size_t>(size));
  std::iota(ranks.begin(), ranks.end(), 0);
  if (handle == MPI_COMM_WORLD) return ranks;

  MPI_Group members = MPI_GROUP_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  require_success(PMPI_Comm_group(handle, &members));
  require_success(PMPI_Comm_group(MPI_COMM_WORLD, &world));
  std::vector<int> world_ranks(ranks.size());
  require_success(
      PMPI_Group_translate_ranks(members, size, ranks.data(), world, world_ranks.data()));
  require_success(PMPI_Group_free(&members));
  require_success(PMPI_Group_free(&world));
  return world_ranks;
}

// If the members come from several jobs, every one of them sees a stranger.
bool has_strangers(MPI_Comm handle) {
  return std::ranges::count(world_ranks_of(handle), MPI_UNDEFINED) != 0;
}

core::Membership membership_of(MPI_Comm handle) {
  if (handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF) return core::Membership::kThisJob;
  int is_inter = 0;
  require_success(PMPI_Comm_test_inter(handle, &is_inter));
  if (is_inter != 0) return core::Membership::kTwoSided;
  return has_strangers(handle) ? core::Membership::kSeveralJobs : core::Membership::kThisJob;
}

Communicator describe(MPI_Comm handle) {
  Communicator communicator{0, 0, core::Group(membership_of(handle))};
  require_success(PMPI_Comm_rank(handle, &communicator.rank));
  require_success(PMPI_Comm_size(handle, &communicator.size));
  return communicator;
}

int delete_attribute(MPI_Comm /*handle*/, int /*key*/, void* attribute, void* /*state*/) {
  delete static_cast<Attribute*>(attribute);
  return MPI_SUCCESS;
}

}  // namespace

Communicators::Farewell::Farewell(const Communicators& owner, MPI_Comm handle)
    : handle_(handle), name_(owner.lineages_.take_name(handle)), outer_(innermost_farewell) {
  if (const Attribute* attribute = owner.attribute_of(handle)) communicator_ = *attribute;
  innermost_farewell = this;
}

Communicators::Farewell::~Farewell() {
  innermost_farewell = outer_;
}

Communicators::Communicators() : world_(describe(MPI_COMM_WORLD)), self_(describe(MPI_COMM_SELF)) {
  require_success(PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_attribute, &key_, nullptr));
}

Communicator& Communicators::find(MPI_Comm handle) {
  if (handle == MPI_COMM_WORLD) return world_;
  if (handle == MPI_COMM_SELF) return self_;
  for (Farewell* farewell = innermost_farewell; farewell != nullptr; farewell = farewell->outer_) {
    if (farewell->handle_ != handle) continue;
    if (!farewell->communicator_) {
      farewell->communicator_ = std::make_shared<Communicator>(describe(handle));
    }
    return *farewell->communicator_;
  }
  if (const Attribute* attribute = attribute_of(handle)) return **attribute;

  auto attribute = std::make_unique<Attribute>(std::make_shared<Communicator>(describe(handle)));
  require_success(PMPI_Comm_set_attr(handle, key_, attribute.get()));
  return **attribute.release();
}

core::Roster Communicators::roster_of(MPI_Comm handle) {
  std::optional<uint64_t> name = lineages_.name_of(handle);
  for (Farewell* farewell = innermost_farewell; farewell != nullptr; farewell = farewell->outer_) {
    if (farewell->handle_ == handle) name = farewell->name_;
  }
  core::Roster roster{.job_ranks = {},
                      .rank = static_cast<uint32_t>(find(handle).rank),
                      .key = name ? *name : lineages_.agree_on_name(handle)};
  // The parts of one split have one name.
  for (const int world_rank : world_ranks_of(handle)) {
    roster.job_ranks.push_back(static_cast<uint32_t>(world_rank));
    roster.key = mix_name(roster.key, roster.job_ranks.back());
  }
  return roster;
}

Attribute* Communicators::attribute_of(MPI_Comm handle) const {
  void* attribute = nullptr;
  int found = 0;
  require_success(PMPI_Comm_get_attr(handle, key_, static_cast<void*>(&attribute), &found));
  return found != 0 ? static_cast<Attribute*>(attribute) : nullptr;
}

}  // namespace tutti::mpi
