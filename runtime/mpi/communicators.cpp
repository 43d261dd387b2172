#include "runtime/mpi/communicators.hpp"

#include <mutex>
#include <unordered_set>

#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/members.hpp"

namespace tutti::mpi {
namespace {

// A callback may free further communicators, so these nest.
thread_local Communicators::Farewell* innermost_farewell = nullptr;

Communicator describe(MPI_Comm handle) {
  char name[MPI_MAX_OBJECT_NAME] = {};
  int length = 0;
  require_success(PMPI_Comm_get_name(handle, name, &length));
  Communicator communicator{0, 0, std::make_shared<core::Group>(membership_of(handle), name)};
  require_success(PMPI_Comm_rank(handle, &communicator.rank));
  require_success(PMPI_Comm_size(handle, &communicator.size));
  return communicator;
}

}  // namespace

struct Communicators::Index {
  HandleCache<MPI_Comm, Communicator> cache;
  std::mutex mutex;
  // Freed behind Tutti's back. Such a handle may belong to a new communicator, or to the old one in
  // a later callback, where an attribute would never be deleted; so it is not cached.
  std::unordered_set<MPI_Comm> doubtful;
};

struct Communicators::Attribute {
  std::shared_ptr<Communicator> communicator;
  std::shared_ptr<Index> index;
  MPI_Comm handle;
};

Communicators::Farewell::Farewell(const Communicators& owner, MPI_Comm handle)
    : handle_(handle), outer_(innermost_farewell) {
  if (const Attribute* attribute = owner.attribute_of(handle)) {
    communicator_ = attribute->communicator;
  }
  innermost_farewell = this;
}

Communicators::Farewell::~Farewell() {
  innermost_farewell = outer_;
}

Communicators::Farewell* Communicators::Farewell::of(MPI_Comm handle) {
  Farewell* farewell = innermost_farewell;
  while (farewell != nullptr && farewell->handle_ != handle) farewell = farewell->outer_;
  return farewell;
}

Communicators::Communicators()
    : index_(std::make_shared<Index>()),
      cache_(index_->cache),
      world_(describe(MPI_COMM_WORLD)),
      self_(describe(MPI_COMM_SELF)) {
  require_success(PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_attribute, &key_, nullptr));
  cache_.insert(MPI_COMM_SELF, &self_);
}

int Communicators::delete_attribute(MPI_Comm /*handle*/, int /*key*/, void* attribute,
                                    void* /*state*/) {
  const std::unique_ptr<Attribute> gone(static_cast<Attribute*>(attribute));
  Index& index = *gone->index;
  const std::scoped_lock lock(index.mutex);
  index.cache.erase(gone->handle);
  if (Farewell::of(gone->handle) != nullptr) {
    index.doubtful.erase(gone->handle);
  } else {
    index.doubtful.insert(gone->handle);
  }
  return MPI_SUCCESS;
}

Communicator& Communicators::look_up(MPI_Comm handle) {
  if (Farewell* farewell = Farewell::of(handle)) {
    if (!farewell->communicator_) {
      farewell->communicator_ = std::make_shared<Communicator>(describe(handle));
    }
    return *farewell->communicator_;
  }
  if (const Attribute* attribute = attribute_of(handle)) return *attribute->communicator;

  auto made = std::make_unique<Attribute>(
      Attribute{std::make_shared<Communicator>(describe(handle)), index_, handle});
  require_success(PMPI_Comm_set_attr(handle, key_, made.get()));
  Communicator& communicator = *made.release()->communicator;
  const std::scoped_lock lock(index_->mutex);
  if (!index_->doubtful.contains(handle)) cache_.insert(handle, &communicator);
  return communicator;
}

Communicators::Attribute* Communicators::attribute_of(MPI_Comm handle) const {
  void* attribute = nullptr;
  int found = 0;
  const int status = PMPI_Comm_get_attr(handle, key_, static_cast<void*>(&attribute), &found);
  if (status != MPI_SUCCESS) throw RaisedByHost(status);
  return found != 0 ? static_cast<Attribute*>(attribute) : nullptr;
}

}  // namespace tutti::mpi
