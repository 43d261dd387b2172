// The collectives, for any layout.
#pragma once

#include <cstddef>

#include "runtime/hierarchy/site.hpp"

namespace tutti::hierarchy {

// The most that a leader handles at once. With packing, it holds up to six such buffers.
constexpr size_t kSliceBytes = size_t{2} << 20;

constexpr const char* kTooLong = "a member sent more than its receiver has room for";

host::Task barrier(const Site& site);
host::Task alltoall(const Site& site, const host::Collective& whole);
// Allgather, gather, scatter and reduce-scatter, which have one block for each member.
host::Task move_blocks(const Site& site, const host::Collective& whole);

// A broadcast or a regular scatter, whose receivers may expect more than is sent.
host::Task with_roots_size(const Site& site, const host::Collective& expected);

// These take a plain vector, which in_slices() cuts from any.
using VectorAlgorithm = host::Task(const Site& site, const host::Collective& slice);
VectorAlgorithm broadcast, reduce, allreduce, scan;
host::Task in_slices(const Site& site, const host::Collective& whole, VectorAlgorithm* algorithm);

// Every member of the host calls this. `data` matters on the two that are named, by inner rank.
host::Task hand_over(const Site& site, uint32_t from, uint32_t to, std::byte* data, size_t bytes);

}  // namespace tutti::hierarchy
