#include "runtime/mpi/device_buffers.hpp"

#include "runtime/host/operand.hpp"
#include "runtime/mpi/gpu_runtimes.hpp"
#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {

DeviceBuffers::DeviceBuffers() {
  int any = gpu::has_runtime() ? 1 : 0;
  require_success(PMPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD));
  are_expected_ = any != 0;
}

// As a host MPI does, this judges a buffer by its first byte of data.
bool DeviceBuffers::ask_runtimes(const BufferArgument& buffer, const Datatype* type,
                                 const Description& description) {
  if (!gpu::has_runtime()) return false;
  const auto holds_data_at = [&](const Datatype& own, std::ptrdiff_t displacement) {
    return gpu::is_device_memory(
        host::displaced(buffer.start, displacement + own.true_bounds.lower));
  };
  if (!buffer.is_listed() || is_reduction(description.kind)) return holds_data_at(*type, 0);
  for (int block = 0; block < description.size; ++block) {
    if (buffer.counts[block] == 0) continue;
    const Datatype& own = type_of(buffer, type, block, *description.datatypes);
    if (own.bytes != 0) return holds_data_at(own, displacement_of(buffer, own, block));
  }
  return false;
}

}  // namespace tutti::mpi
