#include "runtime/mpi/padded_pairs.hpp"

#include <cstring>

#include "runtime/mpi/datatypes.hpp"
#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {

bool PaddedPairs::applies_to(MPI_Datatype datatype) {
  return datatype == MPI_DOUBLE_INT || datatype == MPI_LONG_INT || datatype == MPI_SHORT_INT;
}

PaddedPairs::PaddedPairs(const void* source, size_t count, MPI_Datatype datatype)
    : extent_(static_cast<size_t>(type_extent(datatype))),
      value_bytes_(type_bytes(datatype) - sizeof(int)),
      copy_(count * extent_) {
  MPI_Count first = 0;
  MPI_Count end = 0;
  require_success(PMPI_Type_get_true_extent_x(datatype, &first, &end));
  index_offset_ = static_cast<size_t>(end) - sizeof(int);
  copy_fields(copy_.data(), static_cast<const std::byte*>(source), count);
}

void PaddedPairs::copy_out(void* destination, size_t count) const {
  copy_fields(static_cast<std::byte*>(destination), copy_.data(), count);
}

void PaddedPairs::copy_fields(std::byte* to, const std::byte* from, size_t count) const {
  for (size_t start = 0; start < count * extent_; start += extent_) {
    std::memcpy(to + start, from + start, value_bytes_);
    std::memcpy(to + start + index_offset_, from + start + index_offset_, sizeof(int));
  }
}

}  // namespace tutti::mpi
