#include "runtime/mpi/births.hpp"

#include "runtime/mpi/lineages.hpp"
#include "runtime/mpi/members.hpp"

namespace tutti::mpi {

void record_birth(MPI_Comm parent, MPI_Comm child) {
  if (Lineage* lineage = parent != MPI_COMM_NULL ? lineages::find(parent) : nullptr) {
    const uint64_t name = lineage->name_next_child();
    if (child != MPI_COMM_NULL) lineages::give_name(child, name);
  }
  if (child != MPI_COMM_NULL && lineages::find_or_agree(child) != nullptr) prepare_group(child);
}

bool introduce_if_named(core::Group& group, MPI_Comm handle) {
  if (group.is_introduced()) return true;
  const Lineage* lineage = lineages::find(handle);
  if (lineage == nullptr) return false;
  Layer::current()->runtime().introduce(group, roster_of(handle, lineage->name));
  return true;
}

void prepare_group(MPI_Comm handle) {
  Layer& layer = *Layer::current();
  Offloader* offloader = layer.offloader();
  if (offloader == nullptr || !layer.runtime().wants_groups_prepared()) return;
  core::Group& group = *offloader->communicators().find(handle).group;
  if (introduce_if_named(group, handle)) layer.runtime().prepare(group);
}

}  // namespace tutti::mpi
