// The routines that make a communicator from all of another.
#include "runtime/mpi/layer.hpp"
#include "runtime/mpi/lineages.hpp"

namespace {

int record_birth(int status, MPI_Comm parent, const MPI_Comm* child) {
  tutti::mpi::Layer* layer = tutti::mpi::Layer::current();
  if (status != MPI_SUCCESS || layer == nullptr || layer->offloader() == nullptr) return status;
  try {
    if (tutti::mpi::Lineage* lineage = tutti::mpi::lineages::find(parent)) {
      const uint64_t name = lineage->name_next_child();
      if (*child != MPI_COMM_NULL) tutti::mpi::lineages::give_name(*child, name);
    }
  } catch (const std::exception& error) {
    tutti::mpi::abort_job(error);
  }
  return status;
}

}  // namespace

extern "C" {

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* newcomm) {
  return record_birth(PMPI_Comm_dup(comm, newcomm), comm, newcomm);
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm) {
  return record_birth(PMPI_Comm_dup_with_info(comm, info, newcomm), comm, newcomm);
}

int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm* newcomm) {
  return record_birth(PMPI_Comm_split(comm, color, key, newcomm), comm, newcomm);
}

int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm* newcomm) {
  return record_birth(PMPI_Comm_split_type(comm, split_type, key, info, newcomm), comm, newcomm);
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm* newcomm) {
  return record_birth(PMPI_Comm_create(comm, group, newcomm), comm, newcomm);
}

int MPI_Cart_create(MPI_Comm old_comm, int ndims, const int dims[], const int periods[],
                    int reorder, MPI_Comm* comm_cart) {
  return record_birth(PMPI_Cart_create(old_comm, ndims, dims, periods, reorder, comm_cart),
                      old_comm, comm_cart);
}

int MPI_Cart_sub(MPI_Comm comm, const int remain_dims[], MPI_Comm* new_comm) {
  return record_birth(PMPI_Cart_sub(comm, remain_dims, new_comm), comm, new_comm);
}

int MPI_Graph_create(MPI_Comm comm_old, int nnodes, const int index[], const int edges[],
                     int reorder, MPI_Comm* comm_graph) {
  return record_birth(PMPI_Graph_create(comm_old, nnodes, index, edges, reorder, comm_graph),
                      comm_old, comm_graph);
}

int MPI_Dist_graph_create(MPI_Comm comm_old, int n, const int nodes[], const int degrees[],
                          const int targets[], const int weights[], MPI_Info info, int reorder,
                          MPI_Comm* newcomm) {
  return record_birth(
      PMPI_Dist_graph_create(comm_old, n, nodes, degrees, targets, weights, info, reorder, newcomm),
      comm_old, newcomm);
}

int MPI_Dist_graph_create_adjacent(MPI_Comm comm_old, int indegree, const int sources[],
                                   const int sourceweights[], int outdegree,
                                   const int destinations[], const int destweights[], MPI_Info info,
                                   int reorder, MPI_Comm* comm_dist_graph) {
  return record_birth(
      PMPI_Dist_graph_create_adjacent(comm_old, indegree, sources, sourceweights, outdegree,
                                      destinations, destweights, info, reorder, comm_dist_graph),
      comm_old, comm_dist_graph);
}

}  // extern "C"
