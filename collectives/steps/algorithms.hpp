// Every algorithm, each in the file of its collective and name.
// Callers go through the catalogue.
#pragma once

#include <cstdint>

#include "collectives/steps/problem.hpp"
#include "collectives/steps/writer.hpp"

namespace tutti::steps {

void barrier_dissemination(const Problem& problem, Writer& list, uint32_t radix);
void barrier_recursive_doubling(const Problem& problem, Writer& list, uint32_t radix);

void bcast_binomial(const Problem& problem, Writer& list, uint32_t radix);
void bcast_scatter_doubling(const Problem& problem, Writer& list);
void bcast_scatter_ring(const Problem& problem, Writer& list);
void bcast_chain(const Problem& problem, Writer& list);
void bcast_chain_of_short_segments(const Problem& problem, Writer& list);

void reduce_binomial(const Problem& problem, Writer& list, uint32_t radix);
void reduce_rabenseifner(const Problem& problem, Writer& list);
void reduce_chain(const Problem& problem, Writer& list);

void allreduce_recursive_doubling(const Problem& problem, Writer& list, uint32_t radix);
void allreduce_rabenseifner(const Problem& problem, Writer& list);
void allreduce_ring(const Problem& problem, Writer& list);

void alltoall_bruck(const Problem& problem, Writer& list);
void alltoall_scattered(const Problem& problem, Writer& list);
void alltoall_pairwise(const Problem& problem, Writer& list);

void allgather_recursive_doubling(const Problem& problem, Writer& list);
void allgather_bruck(const Problem& problem, Writer& list);
void allgather_ring(const Problem& problem, Writer& list);

void gather_binomial(const Problem& problem, Writer& list);
void gather_linear(const Problem& problem, Writer& list);
void scatter_binomial(const Problem& problem, Writer& list);
void scatter_linear(const Problem& problem, Writer& list);

void reduce_scatter_recursive_halving(const Problem& problem, Writer& list);
void reduce_scatter_shifted_halving(const Problem& problem, Writer& list);
void reduce_scatter_ordered_halving(const Problem& problem, Writer& list);
void reduce_scatter_recursive_doubling(const Problem& problem, Writer& list);
void reduce_scatter_pairwise(const Problem& problem, Writer& list);
void reduce_scatter_ring(const Problem& problem, Writer& list);

void scan_recursive_doubling(const Problem& problem, Writer& list);
void scan_chain(const Problem& problem, Writer& list);
void exscan_recursive_doubling(const Problem& problem, Writer& list);

}  // namespace tutti::steps
