// Decodes each datatype once. A derived one is kept in an attribute, and so goes with its handle
// unless a request shares it. Thread-safe.
#pragma once

#include <mpi.h>

#include <memory>
#include <mutex>
#include <unordered_map>

#include "runtime/mpi/handle_cache.hpp"
#include "runtime/mpi/types/datatype.hpp"

namespace tutti::mpi {

class Datatypes {
 public:
  Datatypes();
  Datatypes(const Datatypes&) = delete;
  Datatypes& operator=(const Datatypes&) = delete;
  ~Datatypes();

  // Null for a null or an invalid handle. Under MPICH also for an uncommitted type, which cannot be
  // told from an invalid one without an error.
  const Datatype* find(MPI_Datatype handle) {
    const Datatype* type = cache_->find(handle);
    return type != nullptr ? type : look_up(handle);
  }

  // Null unless find() has seen it.
  const Datatype* find_known(MPI_Datatype handle) const { return cache_->find(handle); }

  bool is_committed(const Datatype& type, MPI_Datatype handle) const {
    return type.is_committed.load(std::memory_order_relaxed) || has_been_committed(type, handle);
  }

 private:
  using Cache = HandleCache<MPI_Datatype, const Datatype>;
  struct Attribute;

  static int delete_attribute(MPI_Datatype handle, int key, void* attribute, void* state);

  const Datatype* look_up(MPI_Datatype handle);
  const Datatype& find_predefined(MPI_Datatype handle);
  const Datatype& find_derived(MPI_Datatype handle);
  bool can_be_sent(MPI_Datatype handle) const;
  bool has_been_committed(const Datatype& type, MPI_Datatype handle) const;

  // Shared with the attributes, which the host MPI may delete after this has gone.
  std::shared_ptr<Cache> cache_ = std::make_shared<Cache>();
  // Decoding frees handles, which may run the program's callbacks.
  std::recursive_mutex mutex_;
  std::unordered_map<MPI_Datatype, std::shared_ptr<Datatype>> predefined_;
  int key_ = MPI_KEYVAL_INVALID;
  // Returns its errors.
  MPI_Comm self_ = MPI_COMM_NULL;
};

}  // namespace tutti::mpi
