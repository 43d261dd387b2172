// The CUDA driver and the ROCm runtime, if the process has loaded them. Tutti never loads one.
// Thread-safe.
#pragma once

#include <cstddef>

#include "runtime/mpi/types/strided_copy.hpp"

namespace tutti::mpi::gpu {

bool has_runtime();
// As far as the runtimes that has_runtime() last found can tell.
bool is_device_memory(const void* address);
// A StridedCopy to or from such memory, by one call of the runtime for each run.
void copy_strided(std::byte* to, const std::byte* from, size_t bytes, size_t runs, Strides strides);

}  // namespace tutti::mpi::gpu
