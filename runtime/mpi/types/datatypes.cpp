#include "runtime/mpi/types/datatypes.hpp"

#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/types/decoder.hpp"
#include "runtime/mpi/types/recipe.hpp"
#include "runtime/mpi/types/reductions.hpp"

namespace tutti::mpi {

struct Datatypes::Attribute {
  std::shared_ptr<Datatype> type;
  std::shared_ptr<Cache> cache;
  MPI_Datatype handle;
};

Datatypes::Datatypes() {
  require_success(PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, delete_attribute, &key_, nullptr));
  require_success(PMPI_Comm_dup(MPI_COMM_SELF, &self_));
  require_success(PMPI_Comm_set_errhandler(self_, MPI_ERRORS_RETURN));
  // Before derived types can fill the cache.
  for (const NamedType& named : named_types()) {
    cache_->insert(named.handle, &find_predefined(named.handle));
    Datatype& type = *predefined_.at(named.handle);
    type.reductions = reductions_of(type, named.group);
  }
}

Datatypes::~Datatypes() {
  PMPI_Comm_free(&self_);
  PMPI_Type_free_keyval(&key_);
}

int Datatypes::delete_attribute(MPI_Datatype /*handle*/, int /*key*/, void* attribute,
                                void* /*state*/) {
  const std::unique_ptr<Attribute> gone(static_cast<Attribute*>(attribute));
  gone->cache->erase(gone->handle);
  return MPI_SUCCESS;
}

const Datatype* Datatypes::look_up(MPI_Datatype handle) {
  if (is_null(handle, MPI_DATATYPE_NULL) || (!kHostIsOpenMpi && !can_be_sent(handle))) {
    return nullptr;
  }
  const std::scoped_lock lock(mutex_);
  const Datatype& type =
      is_predefined(combiner_of(handle)) ? find_predefined(handle) : find_derived(handle);
  cache_->insert(handle, &type);
  return &type;
}

const Datatype& Datatypes::find_predefined(MPI_Datatype handle) {
  std::shared_ptr<Datatype>& type = predefined_[handle];
  if (!type) {
    type = decode_datatype(handle);
    type->is_committed = true;
    type->reductions = reductions_of(*type, group_of_combiner(combiner_of(handle)));
  }
  return *type;
}

const Datatype& Datatypes::find_derived(MPI_Datatype handle) {
  Attribute* known = nullptr;
  int found = 0;
  require_success(PMPI_Type_get_attr(handle, key_, static_cast<void*>(&known), &found));
  if (found != 0) return *known->type;
  auto attribute = std::make_unique<Attribute>(Attribute{decode_datatype(handle), cache_, handle});
  require_success(PMPI_Type_set_attr(handle, key_, attribute.get()));
  return *attribute.release()->type;
}

// MPI has no query for whether a type is committed, but refuses to send with one that is not.
bool Datatypes::can_be_sent(MPI_Datatype handle) const {
  const char unread = 0;
  return PMPI_Send(&unread, 1, handle, MPI_PROC_NULL, 0, self_) == MPI_SUCCESS;
}

bool Datatypes::has_been_committed(const Datatype& type, MPI_Datatype handle) const {
  if (!can_be_sent(handle)) return false;
  type.is_committed.store(true, std::memory_order_relaxed);
  return true;
}

}  // namespace tutti::mpi
