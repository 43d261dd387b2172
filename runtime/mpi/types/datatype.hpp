// What Tutti knows of a datatype. It holds no handle, so it may outlive MPI_Type_free.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/core/call.hpp"
#include "runtime/fold/folder.hpp"
#include "runtime/mpi/types/layout.hpp"

namespace tutti::mpi {

// Bytes from an element's origin. A resized type can make the extent negative.
struct Bounds {
  std::ptrdiff_t lower = 0;
  std::ptrdiff_t extent = 0;
};

// A predefined operation on a datatype. The folder is empty if that is left to the host MPI.
struct Reduction {
  core::Folding folding = core::Folding::kDatatypeInHostMpi;
  host::Folder folder = {};
};

struct Datatype : std::enable_shared_from_this<Datatype> {
  // Whether that many elements are one run of bytes, which starts at `elements.offset`.
  bool is_run(int64_t count) const { return is_dense || count <= (element_is_run ? 1 : 0); }

  size_t bytes = 0;  // Without its gaps.
  Bounds bounds;
  Bounds true_bounds;  // Of the data alone.
  bool element_is_run = false;
  bool is_dense = false;
  // Another thread may learn that it has been committed since it was decoded.
  mutable std::atomic<bool> is_committed = false;
  // By predefined operation. Empty if the standard gives it none.
  std::vector<Reduction> reductions;
  // Of any number of elements.
  Layout elements;
};

}  // namespace tutti::mpi
