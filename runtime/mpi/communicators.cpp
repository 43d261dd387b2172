#include "runtime/mpi/communicators.hpp"

#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/lineages.hpp"
#include "runtime/mpi/members.hpp"

namespace tutti::mpi {
namespace {

using Attribute = std::shared_ptr<Communicator>;

// A callback may free further communicators, so these nest.
thread_local Communicators::Farewell* innermost_farewell = nullptr;

Communicator describe(MPI_Comm handle) {
  Communicator communicator{0, 0, std::make_shared<core::Group>(membership_of(handle))};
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
    : handle_(handle), outer_(innermost_farewell) {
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

host::Roster Communicators::roster_of(MPI_Comm handle) {
  return mpi::roster_of(handle, lineages::find_or_agree(handle)->name);
}

Attribute* Communicators::attribute_of(MPI_Comm handle) const {
  void* attribute = nullptr;
  int found = 0;
  require_success(PMPI_Comm_get_attr(handle, key_, static_cast<void*>(&attribute), &found));
  return found != 0 ? static_cast<Attribute*>(attribute) : nullptr;
}

}  // namespace tutti::mpi
