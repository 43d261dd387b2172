// The routines that make an intracommunicator.
#include <string_view>

#include "runtime/mpi/births.hpp"
#include "runtime/mpi/card_faults.hpp"
#include "runtime/mpi/host_mpi.hpp"
#include "runtime/mpi/lineages.hpp"
#include "runtime/mpi/or_abort.hpp"

namespace tutti::mpi {
namespace {

// `parent` is null if the members are not all of one intracommunicator's.
template <class Make>
int make(std::string_view routine, MPI_Comm parent, const MPI_Comm* child, const Make& host_make) {
  if (!names_matter()) return host_make();
  return or_abort([&] {
    if (Checker* checker = Checker::current()) {
      checker->check_constructor(routine, parent, Mode::kBlocking);
    }
    const int status = host_make();
    try {
      if (status == MPI_SUCCESS) record_birth(parent, *child);
    } catch (const card::CardFault& fault) {
      return raise_fault(parent != MPI_COMM_NULL ? parent : *child, fault);
    }
    return status;
  });
}

template <class Start>
int start_duplicating(std::string_view routine, MPI_Comm parent, const Start& host_start) {
  if (!names_matter() || is_null(parent, MPI_COMM_NULL)) return host_start();
  return or_abort([&] {
    if (Checker* checker = Checker::current()) {
      checker->check_constructor(routine, parent, Mode::kNonblocking);
    }
    const lineages::Bequest bequest(parent);
    return host_start();
  });
}

}  // namespace
}  // namespace tutti::mpi

using tutti::mpi::make;
using tutti::mpi::start_duplicating;

extern "C" {

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* child) {
  return make(__func__, comm, child, [&] { return PMPI_Comm_dup(comm, child); });
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* child) {
  return make(__func__, comm, child, [&] { return PMPI_Comm_dup_with_info(comm, info, child); });
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm* child, MPI_Request* request) {
  return start_duplicating(__func__, comm, [&] { return PMPI_Comm_idup(comm, child, request); });
}

int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm* child) {
  return make(__func__, comm, child, [&] { return PMPI_Comm_split(comm, color, key, child); });
}

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* child) {
  return make(__func__, comm, child,
              [&] { return PMPI_Comm_split_type(comm, type, key, info, child); });
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm* child) {
  return make(__func__, comm, child, [&] { return PMPI_Comm_create(comm, group, child); });
}

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* child) {
  return make(__func__, MPI_COMM_NULL, child,
              [&] { return PMPI_Comm_create_group(comm, group, tag, child); });
}

int MPI_Intercomm_merge(MPI_Comm intercomm, int high, MPI_Comm* child) {
  return make(__func__, MPI_COMM_NULL, child,
              [&] { return PMPI_Intercomm_merge(intercomm, high, child); });
}

int MPI_Cart_create(MPI_Comm comm, int ndims, const int dims[], const int periods[], int reorder,
                    MPI_Comm* child) {
  return make(__func__, comm, child,
              [&] { return PMPI_Cart_create(comm, ndims, dims, periods, reorder, child); });
}

int MPI_Cart_sub(MPI_Comm comm, const int remain_dims[], MPI_Comm* child) {
  return make(__func__, comm, child, [&] { return PMPI_Cart_sub(comm, remain_dims, child); });
}

int MPI_Graph_create(MPI_Comm comm, int nnodes, const int index[], const int edges[], int reorder,
                     MPI_Comm* child) {
  return make(__func__, comm, child,
              [&] { return PMPI_Graph_create(comm, nnodes, index, edges, reorder, child); });
}

int MPI_Dist_graph_create(MPI_Comm comm, int n, const int nodes[], const int degrees[],
                          const int targets[], const int weights[], MPI_Info info, int reorder,
                          MPI_Comm* child) {
  return make(__func__, comm, child, [&] {
    return PMPI_Dist_graph_create(comm, n, nodes, degrees, targets, weights, info, reorder, child);
  });
}

int MPI_Dist_graph_create_adjacent(MPI_Comm comm, int indegree, const int sources[],
                                   const int sourceweights[], int outdegree,
                                   const int destinations[], const int destweights[], MPI_Info info,
                                   int reorder, MPI_Comm* child) {
  return make(__func__, comm, child, [&] {
    return PMPI_Dist_graph_create_adjacent(comm, indegree, sources, sourceweights, outdegree,
                                           destinations, destweights, info, reorder, child);
  });
}

// Open MPI 5 has these, though it claims only MPI 3.1.
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5

int MPI_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* child, MPI_Request* request) {
  return start_duplicating(__func__, comm,
                           [&] { return PMPI_Comm_idup_with_info(comm, info, child, request); });
}

int MPI_Comm_create_from_group(MPI_Group group, const char* tag, MPI_Info info,
                               MPI_Errhandler handler, MPI_Comm* child) {
  return make(__func__, MPI_COMM_NULL, child,
              [&] { return PMPI_Comm_create_from_group(group, tag, info, handler, child); });
}

#endif

}  // extern "C"
